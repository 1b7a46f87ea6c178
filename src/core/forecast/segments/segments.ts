// The few readable slices of the test rows where the loss will be worst, or will rise most. Each is sought among
// the rows that the earlier ones leave, and then measured on all the rows that its rule holds for.
import type { DataColumn } from '../../table/dataset';
import { indicesBetween, indicesWhere } from '../../numeric/buffers';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import type { Segment } from '../result';
import { binColumn } from './conditions';
import { isErrorRate, type Losses, searchLimit, sliceEstimator, sliceInterval, termsOf } from './estimate';
import { screenColumns } from './screening';
import {
  FEWEST_ROWS,
  rowsIn,
  type Rule,
  type Search,
  searchRules,
  standingOf,
  standsOut,
  sumsOver,
} from './search';

interface SegmentProblem extends Losses {
  inputs: DataColumn[];
  /** Indices into the columns. The losses and weights have one entry for each. */
  rows: PerSide<Uint32Array>;
  /** In the whole file, of which `rows.test` may be a sample. */
  testRows: number;
  seed: number;
}

const MOST_SEGMENTS = { worst: 3, rise: 2 };
const ROWS_FOR_CUTS = 1000;
/** The share of the smaller of two segments that the other may hold too. */
const MOST_OVERLAP = 0.5;

function prepareSearch(problem: SegmentProblem, all: Uint32Array): Search {
  const { inputs, rows, seed } = problem;
  const sample = sampleIndices(rows.test.length, ROWS_FOR_CUTS, seededRandom(seed, 'segments')).map(
    (k) => rows.test[k],
  );
  // By name, so that a tie does not depend on the order of the columns.
  const named = inputs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const columns = screenColumns(named, rows, problem).map((column) => binColumn(column, rows, sample));
  const [terms, estimate] = [termsOf(problem), sliceEstimator(problem)];
  // The columns that were screened out had their chance too.
  const count = inputs.length * mean(columns.map(({ conditions }) => conditions.length));
  const limits: Search['limits'] = [searchLimit(count), searchLimit(count ** 2 / 2)];
  return { columns, terms, estimate, whole: estimate(sumsOver(terms, all)), limits };
}

/** Null where the rule's rows, those of earlier segments included, no longer stand out. */
function describe(
  search: Search,
  rule: Rule,
  rows: Uint32Array,
  why: Segment['why'],
  problem: SegmentProblem,
): Segment | null {
  const slice = search.estimate(sumsOver(search.terms, rows));
  const standing = standingOf(search, slice, why, rule.length);
  if (!standsOut(standing)) return null;
  const share = slice.testRows / search.whole.testRows;
  const count = Math.round(share * problem.testRows);
  const { estimate, low, high } = sliceInterval(slice, count, standing.z, standing.limit);
  const ceiling = isErrorRate(problem.loss) ? 1 : Infinity;
  return {
    rule: rule.map(({ condition }) => condition.text).join(' and '),
    columns: [...new Set(rule.map(({ column }) => column.name))],
    rows: count,
    share,
    estimate: Math.min(estimate, ceiling),
    low: Math.min(low, ceiling),
    high: Math.min(high, ceiling),
    train: slice.trainRows >= FEWEST_ROWS ? slice.trainLoss : null,
    why,
  };
}

/** Figures are mean losses. Test labels are never read. */
export function findSegments(problem: SegmentProblem): Segment[] {
  const trainRows = problem.rows.train.length;
  if (problem.inputs.length === 0 || Math.min(trainRows, problem.rows.test.length) < 2 * FEWEST_ROWS)
    return [];
  const all = indicesBetween(0, trainRows + problem.rows.test.length);
  const search = prepareSearch(problem, all);
  const found: { rule: Rule; testRows: number; segment: Segment }[] = [];
  const taken = new Uint8Array(all.length);

  function accept(rule: Rule, why: Segment['why']): boolean {
    const rows = rowsIn(rule, all);
    const test = rows.filter((row) => row >= trainRows);
    const overlaps = found.some(
      (earlier) => rowsIn(earlier.rule, test).length > MOST_OVERLAP * Math.min(test.length, earlier.testRows),
    );
    const segment = overlaps ? null : describe(search, rule, rows, why, problem);
    if (!segment) return false;
    found.push({ rule, testRows: test.length, segment });
    for (const row of rows) taken[row] = 1;
    return true;
  }

  for (const why of ['worst', 'rise'] as const) {
    for (let count = 0; count < MOST_SEGMENTS[why]; count++) {
      const left = indicesWhere(all.length, (row) => !taken[row]);
      if (!searchRules(search, left, why).some((rule) => accept(rule, why))) break;
    }
  }
  return found.map(({ segment }) => segment);
}
