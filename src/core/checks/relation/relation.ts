import type { Folds } from '../../table/folds/folds';
import type { ScoredRows } from '../../forecast/scored-rows';
import { plural } from '../../format';
import { indicesBetween } from '../../numeric/buffers';
import { seededRandom } from '../../numeric/random';
import { dot, sum, variance } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { estimateD1, fitOnSide, overlapMeans } from './divergence';
import { type PooledRows, poolLabelled } from './pooled-rows';
import { type RelationPart, testParts } from './local-test';
import { findOverlap, testRelation } from './relation-test';
import type { RelationReport } from './result';

interface RelationContext {
  shiftDetected: boolean;
  /** Mean losses: on held-out training rows, and on all test rows as the forecast and the labels estimate it. */
  trainLoss: number;
  testLoss: number;
  /** A number for the group of each scored test row, where the folds hold whole groups. */
  testGroups?: ArrayLike<number>;
  /** Windows and segments, each of which is tested by itself too. */
  parts?: RelationPart[];
  seed: number;
}

const FEWEST_UNITS = 10;
/** The model is called biased where trees can still explain this share of its training residuals. */
const BIAS_SHARE = 0.03;
const UNIT_NAMES: Record<Folds['by'], string> = {
  row: 'row',
  repeat: 'distinct row',
  group: 'group',
  time: 'period',
};

/** Yamazaki et al.'s Table 1: the row's name, then B₁ where the model holds the truth and where it does not. */
const TABLE_1 = {
  none: ['No distribution change', 'B₁ = 0', 'B₁ = B₀'],
  inputs: ['Covariate shift', 'B₁ = 0', 'B₁ ≤ M·B₀'],
  relation: ['Functional relation change', 'B₁ = D₁', 'B₁ ≤ M·B₀ + D₁ + 1'],
  both: ['Covariate shift and functional relation change', 'B₁ = D₁', 'B₁ ≤ M·B₀ + D₁ + 1'],
};

export function tableRow(cause: RelationReport['cause'], biased: boolean): RelationReport['table1'] {
  return { row: TABLE_1[cause][0], biased, statement: TABLE_1[cause][biased ? 2 : 1] };
}

function countUnits({ units, trainRows }: PooledRows, rows: Uint32Array): PerSide<number> {
  return perSide(
    (side) =>
      new Set(rows.filter((row) => row < trainRows === (side === 'train')).map((row) => units.unitOf[row]))
        .size,
  );
}

function unavailable(reason: string, { shiftDetected }: RelationContext): RelationReport {
  const cause = shiftDetected ? 'inputs' : 'none';
  const nothing = { pValue: null, fromInputs: null, fromRelation: null, d1: null, d2: null, table1: null };
  return {
    status: 'unavailable',
    reason: `${reason} to tell whether the relation has changed.`,
    changed: false,
    changedIn: [],
    openIn: [],
    testedShare: 0,
    cause,
    ...nothing,
  };
}

function isBiased({ residuals, trainRows }: PooledRows, deviations: Float64Array[]): boolean {
  const [before, after] = [residuals, deviations].map((columns) =>
    columns.map((values) => values.subarray(0, trainRows)),
  );
  return (
    sum(after.map(variance)) <
    ((1 - BIAS_SHARE) * sum(before.map((values) => dot(values, values)))) / trainRows
  );
}

/** With test labels: was it the inputs that moved, or the relation between them and the target? */
export function compareRelation(scored: ScoredRows, context: RelationContext): RelationReport {
  const { shiftDetected, trainLoss, testLoss, testGroups, seed } = context;
  const random = seededRandom(seed, 'relation');
  const labelled = poolLabelled(scored, testGroups, random);
  const { train, test } = countUnits(labelled, indicesBetween(0, labelled.x.rows));
  if (Math.min(train, test) < FEWEST_UNITS) {
    const unit = UNIT_NAMES[scored.folds.by];
    const few = train <= test ? plural(train, `training ${unit}`) : plural(test, `labelled test ${unit}`);
    return unavailable(`With ${few}, there are too few`, context);
  }
  const overlap = findOverlap(labelled, random);
  const shared = countUnits(labelled, overlap.rows);
  if (Math.min(shared.train, shared.test) < FEWEST_UNITS) {
    return unavailable('The training rows and the labelled test rows overlap too little', context);
  }

  const whole = testRelation(labelled, overlap, random);
  const { pValue, ...local } = testParts(labelled, overlap, whole.signals, context.parts ?? []);
  const changed = whole.changed || local.changedIn.length > 0;
  const moved = shiftDetected ? 'inputs' : 'none';
  const cause = !changed ? moved : shiftDetected ? 'both' : 'relation';
  const deviations = labelled.residuals.map((values) =>
    fitOnSide(labelled, 'train', values, random).map((bias, i) => values[i] - bias),
  );
  const biased = isBiased(labelled, deviations);
  // Where both moved, the relation's part is the change in loss at the same inputs. Where neither did, it is chance.
  const matched = overlapMeans(labelled.loss, overlap);
  const fromRelation = !changed ? 0 : shiftDetected ? matched.test - matched.train : testLoss - trainLoss;
  return {
    status: 'ok',
    changed,
    ...local,
    testedShare:
      overlap.rows.filter((row) => row >= labelled.trainRows).length / (labelled.x.rows - labelled.trainRows),
    pValue: Math.min(whole.pValue, pValue),
    cause,
    fromInputs: shiftDetected ? testLoss - trainLoss - fromRelation : 0,
    fromRelation,
    d1: changed ? estimateD1(labelled, deviations[0], overlap, random) : 0,
    d2: changed ? 1 : 0,
    table1: tableRow(cause, biased),
  };
}
