import { formatDate, formatResolved } from '../../format';
import { countBelow } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { asInt32, blockLength, columnKernels, forEachBlock } from './column-kernels';
import { MOST_BINS } from './comparison';
import type { Distribution } from '../result';

const DAY_MS = 86_400_000;
/** In widths of a bin, as in the kernel that counts: 0.3 belongs in the bin that starts at 0.30000000000000004. */
const EDGE_TOLERANCE = 1e-9;

/** Bins of one width. */
interface Grid {
  start: number;
  width: number;
  bins: number;
  /** Each bin is centred on one whole number. */
  counting: boolean;
}

/** The span of an ascending sample, less the outliers that would squeeze the rest into one bin. */
function spanOf(sorted: Float64Array): [number, number] {
  const trimmed = sorted.length < 5 ? 0 : Math.ceil(0.05 * sorted.length);
  const [low, high] = [sorted[trimmed], sorted[sorted.length - 1 - trimmed]];
  const fence = high - low || Infinity;
  const end = countBelow(sorted, high + fence);
  return [sorted[countBelow(sorted, low - fence)], Math.max(high, sorted[end - 1])];
}

/** The least of 1, 2 and 5 times a power of ten that is at least `width`. */
function roundWidth(width: number): number {
  const power = 10 ** Math.floor(Math.log10(width));
  return power * ([1, 2, 5].find((factor) => factor * power >= width) ?? 10);
}

function chooseGrid(samples: Float64Array[], unit: number): Grid {
  const spans = samples.map(spanOf);
  const low = Math.min(...spans.map(([from]) => from)) / unit;
  const high = Math.max(...spans.map(([, to]) => to)) / unit;
  const whole = samples.every((sample) => sample.every((value) => value % unit === 0));
  // Values such as 0.3 and 0.30000000000000004 leave no room for bins between them.
  const alike = high - low <= 1e-13 * Math.abs(high) + 1e-305;
  if (alike || (whole && high - low < MOST_BINS)) {
    const width = whole ? unit : Math.abs(low * unit) || 1;
    return { start: low * unit - width / 2, width, bins: alike ? 1 : high - low + 1, counting: true };
  }
  const rows = Math.max(...samples.map((sample) => sample.length));
  const wanted = Math.min(MOST_BINS - 2, Math.ceil(2 * Math.sqrt(rows)));
  const width = roundWidth(high / wanted - low / wanted);
  const first = Math.floor(low / width);
  const bins = Math.min(MOST_BINS, Math.max(1, Math.floor(high / width) - first + 1));
  return { start: first * width * unit, width: width * unit, bins, counting: false };
}

function sharesInBins(values: Float64Array, { start, width, bins }: Grid): number[] {
  const [block, counts] = columnKernels.scratch(blockLength(values.length), bins);
  forEachBlock(values, block, (count) =>
    columnKernels.kernels.countBins(block.byteOffset, count, start, 1 / width, bins, counts.byteOffset),
  );
  return Array.from(asInt32(counts).subarray(0, bins), (count) => count / values.length);
}

/** Every row is counted; `samples`, ascending and without NaN, only place the bins. */
export function histogram(
  values: PerSide<Float64Array>,
  samples: PerSide<Float64Array>,
  range: { min: number; max: number },
  isDate: boolean,
): Distribution {
  const filled = [samples.train, samples.test].filter((sample) => sample.length > 0);
  const inDays = isDate && filled.every((sample) => sample.every((value) => value % DAY_MS === 0));
  const grid = chooseGrid(filled, inDays ? DAY_MS : 1);
  const { start, width, bins } = grid;
  const edges = Array.from({ length: bins + 1 }, (_, b) => start + b * width);
  const show = (value: number): string => (isDate ? formatDate(value) : formatResolved(value, width));
  const marks = edges.map((edge) => show(grid.counting ? edge + width / 2 : edge));
  // An outer bin that holds values beyond its edge names the farthest, so that the tail is not hidden.
  const farthest = (value: number): string =>
    isDate ? formatDate(value) : formatResolved(value, Math.min(width, Math.abs(value)) || width);
  const labels = Array.from({ length: bins }, (_, b) => {
    const [below, above] = [
      b === 0 && range.min < start - EDGE_TOLERANCE * width,
      b === bins - 1 && range.max >= edges[bins],
    ];
    if (below && above) return `${farthest(range.min)} to ${farthest(range.max)}`;
    if (above) return `≥ ${marks[b]} (up to ${farthest(range.max)})`;
    if (below) return `${grid.counting ? `≤ ${marks[0]}` : `< ${marks[1]}`} (down to ${farthest(range.min)})`;
    return grid.counting ? marks[b] : `${marks[b]} to ${marks[b + 1]}`;
  });
  return { labels, edges, ...perSide((side) => sharesInBins(values[side], grid)) };
}
