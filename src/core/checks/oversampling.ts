// A class that was filled up with copies of its rows, or with points on the lines between them (SMOTE: Chawla and
// others, 2002). Held-out rows then have their relatives among the fitted ones, and every score flatters.
import type { DraftFinding } from '../findings';
import { formatPercent } from '../format';
import { hasMoreValuesThan } from '../formats/column-types';
import { quoteCell } from '../formats/wording';
import { indicesBetween, indicesWhere, pick, thinned } from '../numeric/buffers';
import { type Matrix, matrixOf, rowOf } from '../numeric/matrix';
import { type Random, sampleIndices, seededRandom } from '../numeric/random';
import { dot, mean, variance } from '../numeric/summary';
import { defineTask } from '../runtime/executor';
import type { PerSide } from '../sides';

export interface OversamplingProblem {
  /** The inputs that are numbers. */
  columns: PerSide<Float64Array>[];
  /** Each training row's class. */
  labels: Float64Array;
  classNames: string[];
  seed: number;
}

/** These bound the time. */
const [MOST_COLUMNS, MOST_CLASSES, MOST_ROWS, PROBES, NEIGHBOURS] = [16, 10, 5000, 50, 16];
/** Rows line up by chance unless a column has this many values, and they differ in this many columns. */
const [FEWEST_VALUES, FEWEST_DIRECTIONS] = [20, 3];
const FEWEST_ROWS = 30;
/** A class is oversampled until it nears the largest, so one under this share of that was not. */
const FILLED = 0.4;
/** The cosine of 3°, which allows for cells rounded to a few digits. */
const STRAIGHT = 0.9986;
/** This share of a class's rows must be made, and this many times the share of the rows that it is held against. */
const [LEAST_SHARE, OVER_CHANCE] = [0.25, 5];

type Shares = Record<'copied' | 'between', number>;

/** The nearest rows, with each column's squared difference weighted. */
function neighboursOf(
  { rows, cols, data }: Matrix,
  point: Float64Array,
  weights: number[],
  skipped: number[],
): number[] {
  const nearest: { row: number; square: number }[] = [];
  for (let row = 0, limit = Infinity; row < rows; row++) {
    let square = 0;
    for (let j = 0; j < cols && square < limit; j++)
      square += weights[j] * (data[row * cols + j] - point[j]) ** 2;
    if (!(square < limit) || skipped.includes(row) || nearest.push({ row, square }) < 4 * NEIGHBOURS)
      continue;
    nearest.sort((a, b) => a.square - b.square).length = NEIGHBOURS;
    limit = nearest[NEIGHBOURS - 1].square;
  }
  return nearest
    .sort((a, b) => a.square - b.square)
    .slice(0, NEIGHBOURS)
    .map(({ row }) => row);
}

/** Whether a point has a copy, and lies on the line between two rows. `x` is divided by `scales`. */
function signsAt(
  x: Matrix,
  scales: number[],
  point: Float64Array,
  skipped: number[],
): Shares & { far: number } {
  // The rows may have been paired before the columns were standardised, or after.
  const metrics = [scales.map((scale) => scale ** 2), scales.map(() => 1)];
  const neighbours = metrics.flatMap((weights) => neighboursOf(x, point, weights, skipped));
  const all = [...new Set(neighbours)].map((row) => rowOf(x, row).map((value, j) => value - point[j]));
  const offsets = all.filter(
    (offset) => offset.filter(Boolean).length >= Math.min(FEWEST_DIRECTIONS, x.cols),
  );
  const lengths = offsets.map((offset) => Math.sqrt(dot(offset, offset)));
  const between = offsets.some((a, i) =>
    offsets.some((b, k) => k < i && dot(a, b) < -STRAIGHT * lengths[i] * lengths[k]),
  );
  return {
    copied: Number(all.some((offset) => !offset.some(Boolean))),
    between: Number(between),
    far: neighbours.at(-1) ?? skipped[0],
  };
}

/**
 * The shares of the rows with each sign, less what chance gives there: the shares among hybrids, which take every
 * other cell from a row nearby.
 */
function madeShares(x: Matrix, scales: number[], random: Random): Shares {
  const probes = sampleIndices(x.rows, PROBES, random);
  const own = Array.from(probes, (probe) => signsAt(x, scales, rowOf(x, probe), [probe]));
  const excess = (sign: keyof Shares): number => {
    const share = mean(own.map((signs) => signs[sign]));
    if (share < LEAST_SHARE) return share;
    const ofHybrids = own.map(({ far }, k) => {
      const [first, second] = [rowOf(x, probes[k]), rowOf(x, far)];
      const differing = [...first.keys()].filter((j) => first[j] !== second[j]);
      if (differing.length < 2) return 0;
      const hybrid = first.map((value, j) => (differing.indexOf(j) % 2 === 1 ? second[j] : value));
      return signsAt(x, scales, hybrid, [probes[k], far])[sign];
    });
    return share - mean(ofHybrids);
  };
  return { copied: excess('copied'), between: excess('between') };
}

export const findOversampling = defineTask(
  'findOversampling',
  ({ columns, labels, classNames, seed }: OversamplingProblem): DraftFinding | null => {
    const described = columns
      .map((column) => ({ column, values: thinned(column.train, MOST_ROWS) }))
      .filter(({ values }) => variance(values) > 0)
      .map((one) => ({ ...one, isMeasured: hasMoreValuesThan(one.values, FEWEST_VALUES) }))
      .sort((a, b) => Number(b.isMeasured) - Number(a.isMeasured))
      .slice(0, MOST_COLUMNS);
    if (described.length < 2 || !described[0].isMeasured || classNames.length > MOST_CLASSES) return null;
    const measured = described.map(({ column }) => column);
    const random = seededRandom(seed, 'oversampling');
    const scales = described.map(({ values }) => Math.sqrt(variance(values)));
    const sharesAmong = (side: 'train' | 'test', all: Uint32Array): Shares | null => {
      if (all.length < FEWEST_ROWS) return null;
      const rows = pick(all, sampleIndices(all.length, MOST_ROWS, random));
      const x = matrixOf(rows.length, measured.length, (i, j) => measured[j][side][rows[i]] / scales[j]);
      return madeShares(x, scales, random);
    };
    const rowsOf = classNames.map((_, k) => indicesWhere(labels.length, (i) => labels[i] === k));
    const largest = Math.max(...rowsOf.map(({ length }) => length));
    const byClass = rowsOf.map((rows) =>
      rows.length >= FILLED * largest ? sharesAmong('train', rows) : null,
    );
    for (const sign of ['between', 'copied'] as const) {
      const shares = byClass.flatMap((own) => own?.[sign] ?? []);
      const most = Math.max(...shares);
      if (most < LEAST_SHARE || most < OVER_CHANCE * Math.min(...shares)) continue;
      // Where such rows are a trait of the class, the test rows have them too.
      const k = byClass.findIndex((own) => own?.[sign] === most);
      const inTest = sharesAmong('test', indicesBetween(0, measured[0].test.length))?.[sign] ?? 0;
      if ((most * rowsOf[k].length) / labels.length < OVER_CHANCE * inTest) continue;
      const how =
        sign === 'copied' ? 'have an exact copy' : 'lie on the line between two others, as SMOTE makes them';
      const message = `The training rows of ${quoteCell(classNames[k])} look oversampled: about ${formatPercent(most)} ${how}. Scores that are held out after that look too good.`;
      return { code: 'oversampled', severity: 'warning', message, at: { side: 'train', row: rowsOf[k][0] } };
    }
    return null;
  },
);
