// The few readable slices of the test rows where the loss is worst, or will rise most. Each is sought among the
// rows that the earlier ones leave, and then measured on all the rows that its rule holds for.
import type { DataColumn } from '../../table/dataset';
import type { Folds } from '../../table/folds/folds';
import { indicesBetween, indicesWhere } from '../../numeric/buffers';
import { Z_90 } from '../../numeric/distributions';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import type { PerSide, Side } from '../../sides';
import type { RatioLoss } from '../forecast';
import type { Segment } from '../result';
import { type BinnedColumn, binColumn } from './conditions';
import { FEWEST_ROWS, type Losses, searchLimit, selectionStretch, sliceEstimator, termsOf } from './estimate';
import { screenColumns } from './screening';
import {
  type Goal,
  rowsIn,
  type Rule,
  type Search,
  searchRules,
  standingOf,
  standsOut,
  sumsOver,
} from './search';

export interface SegmentProblem {
  inputs: DataColumn[];
  /** Indices into the columns. The losses have one entry for each. */
  rows: PerSide<Uint32Array>;
  /** One for each way in which the metric can be worse. */
  losses: RatioLoss[];
  /** Of the training rows. */
  folds?: Folds;
  seed: number;
}

export interface FoundSegment extends Pick<Segment, 'rule' | 'columns' | 'why'> {
  /** Those of a file's first `count` rows for which the rule holds. */
  rowsOf: (side: Side, count: number) => Uint32Array;
  /** How many rules the test labels picked it from; 1 if they had no say. */
  pickedFrom: number;
  /** See `selectionStretch`. */
  stretch: number;
}

/** Each goal in turn, until so many segments are listed. The plain slice is sought among all the rows. */
const GOALS: [Goal, number][] = [
  ['worst', 3],
  ['rise', 5],
  ['plain', 6],
];
const MOST_TRIES = 3;
const ROWS_FOR_CUTS = 1000;
/** The share of the smaller of two segments that the other may hold too; for a plain slice, of the larger. */
const MOST_OVERLAP = 0.5;

function binColumns({ inputs, rows, losses, seed }: SegmentProblem): BinnedColumn[] {
  const random = seededRandom(seed, 'segments');
  const sample = sampleIndices(rows.test.length, ROWS_FOR_CUTS, random).map((k) => rows.test[k]);
  // By name, so that a tie does not depend on the order of the columns.
  const named = inputs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return screenColumns(named, rows, losses[0]).map((column) => binColumn(column, rows, sample));
}

/** The test labels have the first word, where there are enough of them to search. */
function evidenceOf({ losses, folds }: SegmentProblem): Losses[] {
  const { test } = losses[0].loss.actual;
  const labelled = test.filter((loss) => !Number.isNaN(loss)).length >= 2 * FEWEST_ROWS;
  return [
    ...(labelled ? losses.map((one) => ({ ...one, known: 'test' as const })) : []),
    ...losses.map((one) => ({ ...one, known: 'train' as const, folds })),
  ];
}

function describe(rule: Rule): Pick<FoundSegment, 'rule' | 'columns' | 'rowsOf'> {
  return {
    rule: rule.map(({ condition }) => condition.text).join(' and '),
    columns: [...new Set(rule.map(({ column }) => column.name))],
    rowsOf: (side, count) => rowsIn(rule, indicesBetween(0, count), side),
  };
}

/** `measure` gives a segment's figures, or null where they show that it is not worth listing. */
export function findSegments<Measured>(
  problem: SegmentProblem,
  measure: (found: FoundSegment) => Measured | null,
): Measured[] {
  const { inputs, rows } = problem;
  const trainRows = rows.train.length;
  if (inputs.length === 0 || Math.min(trainRows, rows.test.length) < 2 * FEWEST_ROWS) return [];
  const all = indicesBetween(0, trainRows + rows.test.length);
  const [columns, evidence] = [binColumns(problem), evidenceOf(problem)];
  // The columns that were screened out had their chance too.
  const count = inputs.length * mean(columns.map(({ conditions }) => conditions.length));
  const looks = evidence.length * GOALS.length;
  const limits: Search['limits'] = [searchLimit(looks * count), searchLimit((looks * count ** 2) / 2)];
  const searches = evidence.map((losses) => {
    const [terms, estimate] = [termsOf(losses), sliceEstimator(losses)];
    const totals = sumsOver(terms, all);
    return { columns, terms, estimate, totals, whole: estimate(totals), limits, known: losses.known };
  });
  const found: { rule: Rule; testRows: number; measured: Measured }[] = [];
  const taken = new Uint8Array(all.length);

  /** A wide slice may be bad only for the listed segments that it holds. */
  function isWorseByItself(search: Search, own: Uint32Array): boolean {
    const [sums, totals] = [own, all].map((some) =>
      sumsOver(
        search.terms,
        some.filter((row) => !taken[row]),
      ),
    );
    return standsOut({ ...standingOf({ ...search, totals }, sums, 'plain'), limit: Z_90 });
  }

  function accept(search: (typeof searches)[number], rule: Rule, goal: Goal): boolean {
    const own = rowsIn(rule, all);
    const test = own.filter((row) => row >= trainRows);
    const sizeOf = goal === 'plain' ? Math.max : Math.min;
    const overlaps = found.some(
      (earlier) => rowsIn(earlier.rule, test).length > MOST_OVERLAP * sizeOf(test.length, earlier.testRows),
    );
    // With the rows of earlier segments, it may no longer stand out.
    const standing = standingOf(search, sumsOver(search.terms, own), goal, rule.length);
    if (overlaps || !standsOut(standing) || (goal === 'plain' && !isWorseByItself(search, own))) return false;
    const measured = measure({
      ...describe(rule),
      why: goal === 'rise' ? goal : 'worst',
      pickedFrom: search.known === 'test' ? count ** rule.length : 1,
      stretch: selectionStretch(standing.z, standing.limit),
    });
    if (measured === null) return false;
    found.push({ rule, testRows: test.length, measured });
    for (const row of own) taken[row] = 1;
    return true;
  }

  for (const [goal, most] of GOALS) {
    for (const search of searches.filter(({ known }) => goal !== 'rise' || known === 'train')) {
      const left = (): Uint32Array => indicesWhere(all.length, (row) => goal === 'plain' || !taken[row]);
      const findsOne = (): boolean =>
        searchRules(search, left(), goal)
          .slice(0, goal === 'plain' ? 1 : MOST_TRIES)
          .some((rule) => accept(search, rule, goal));
      while (found.length < most && findsOne() && goal !== 'plain');
    }
  }
  return found.map(({ measured }) => measured);
}
