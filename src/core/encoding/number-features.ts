import type { NumberColumn } from '../table/dataset';
import { indicesWhere, pick, thinned } from '../numeric/buffers';
import { sortAscending } from '../numeric/sorting';
import { clamp, mean, unitOf, variance } from '../numeric/summary';
import { type PerSide, SIDES } from '../sides';
import { type Feature, indicatorScaling } from './feature';

/** Values this many central spans beyond the central 98% are held there, so that one typo cannot rule a fit. */
const FENCE_SPANS = 10;
/** No encoded value is larger than this. */
const MOST_DEVIATIONS = 1e6;
const ROWS_FOR_SPAN = 600;
/** The inverse of a smaller scale would overflow. */
const LEAST_SCALE = 1e-307;

/** The 1st and 99th percentiles, each stepping past at least one value where there are `fewest` or more. */
function centralSpan(values: Float64Array, fewest: number): [number, number] {
  const sorted = sortAscending(thinned(values, ROWS_FOR_SPAN));
  const skipped = sorted.length < fewest ? 0 : Math.ceil(0.01 * sorted.length);
  return [sorted[skipped], sorted[sorted.length - 1 - skipped]];
}

function withoutMissing(values: Float64Array): Float64Array {
  if (!values.includes(NaN)) return values;
  return pick(
    values,
    indicesWhere(values.length, (i) => !Number.isNaN(values[i])),
  );
}

const finite = (value: number): number => clamp(value, -Number.MAX_VALUE, Number.MAX_VALUE);

/** In place. */
function clampEach(values: Float64Array, low: number, high: number): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] = clamp(values[i], low, high);
  return values;
}

function valueFeature(column: string, train: Float64Array, test: Float64Array): Feature {
  const spans = [
    ...(train.length ? [centralSpan(train, 8)] : []),
    ...(test.length ? [centralSpan(test, 3)] : []),
  ];
  const [from, to] = [Math.min(...spans.map(([a]) => a)), Math.max(...spans.map(([, b]) => b))];
  const margin = to > from ? FENCE_SPANS * (to - from) : Infinity;
  const [low, high] = [from - margin, to + margin];
  const held = clampEach(train.length ? train : test, low, high);
  const varies = held.some((value) => value !== held[0]);
  const unit = unitOf(held);
  if (unit !== 1) for (let i = 0; i < held.length; i++) held[i] /= unit;
  const centre = unit * mean(held);
  const spread = varies ? unit * Math.sqrt(variance(held)) : finite(to - from) || Math.abs(centre) || 1;
  const scale = Math.max(LEAST_SCALE, spread);
  const limit = finite(MOST_DEVIATIONS * scale);
  const fences = { low: finite(Math.max(low, centre - limit)), high: finite(Math.min(high, centre + limit)) };
  return { kind: 'value', column, centre, scale, ...fences };
}

export function numberFeatures({ name, values }: NumberColumn, rows: PerSide<Uint32Array>): Feature[] {
  const [train, test] = SIDES.map((side) => withoutMissing(pick(values[side], rows[side])));
  const features = train.length + test.length > 0 ? [valueFeature(name, train, test)] : [];
  if (train.length < rows.train.length || test.length < rows.test.length) {
    features.push({ kind: 'missing', ...indicatorScaling(name, 1 - train.length / rows.train.length) });
  }
  return features;
}
