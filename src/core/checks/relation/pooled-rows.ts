// The labelled rows of both sides as one table, for the test of a changed relation.
import type { Folds } from '../../table/folds/folds';
import { screenFeatures } from '../../encoding/screening';
import type { ScoredRows } from '../../forecast/scored-rows';
import { concatenate, indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickColumns, pickRows, stackRows } from '../../numeric/matrix';
import { type Random, sampleIndices } from '../../numeric/random';
import { type PerSide, perSide, type Side } from '../../sides';
import { leadingResponses, meanSquares, residualsOf, responseOf } from '../responses';
import { rowKeys } from '../row-keys';

/** Training rows first. */
export interface PooledRows {
  /** The inputs that matter, then the weight, the expected loss and the model's scores. */
  x: Matrix;
  trainRows: number;
  /** Each row's index among its side's rows. */
  rows: Float64Array;
  classes: boolean;
  /** The target, or the indicators of the leading classes; and each of those less its score. */
  responses: Float64Array[];
  residuals: Float64Array[];
  loss: Float64Array;
  expectedLoss: Float64Array;
  /** Rows that are not independent share a unit. No unit has rows of both sides. */
  units: Folds;
}

const ROWS_A_SIDE = 2000;
const FEATURES_A_SCREEN = 10;
const MOST_RESPONSES = 5;
/** Neighbours in time are alike, so a side counts as this many stretches: enough to estimate a variance from. */
const TIME_BLOCKS = 40;

/** For each labelled row, a number that the rows of its unit share. */
function unitKeys(
  scored: ScoredRows,
  side: Side,
  rows: Uint32Array,
  testGroups: ArrayLike<number> | undefined,
): Float64Array {
  const { by, unitOf, units } = scored.folds;
  if (side === 'train') {
    return pick(unitOf, rows).map((unit) =>
      by === 'time' ? Math.floor((TIME_BLOCKS * unit) / units) : unit,
    );
  }
  const { x, y } = scored.test;
  if (by === 'time') return tabulate(rows.length, (k) => Math.floor((TIME_BLOCKS * rows[k]) / y.length));
  if (by === 'group' && testGroups) return pick(testGroups, rows);
  return by === 'repeat'
    ? rowKeys(joinColumns(pickRows(x, rows), asColumn(pick(y, rows))))
    : Float64Array.from(rows);
}

function numberUnits(keys: PerSide<Float64Array>): Folds {
  let units = 0;
  const { train, test } = perSide((side) => {
    const numbers = new Map([...new Set(keys[side])].map((key) => [key, units++]));
    return keys[side].map((key) => numbers.get(key) ?? 0);
  });
  return { by: 'group', unitOf: Uint32Array.from(concatenate(train, test)), units };
}

export function poolLabelled(
  scored: ScoredRows,
  testGroups: ArrayLike<number> | undefined,
  random: Random,
): PooledRows {
  const rows = perSide((side) => {
    const { loss } = scored[side];
    const labelled = indicesWhere(loss.length, (i) => Number.isFinite(loss[i]));
    return sampleIndices(labelled.length, ROWS_A_SIDE, random).map((k) => labelled[k]);
  });
  const [indices, y, loss, weight, expectedLoss] = (
    ['rows', 'y', 'loss', 'weight', 'expectedLoss'] as const
  ).map((field) => concatenate(pick(scored.train[field], rows.train), pick(scored.test[field], rows.test)));
  const [x, scores] = (['x', 'scores'] as const).map((field) =>
    stackRows(pickRows(scored.train[field], rows.train), pickRows(scored.test[field], rows.test)),
  );
  const leading = leadingResponses(meanSquares(y, scores), MOST_RESPONSES);
  const residuals = leading.map((k) => residualsOf({ y, scores }, k));
  const isTest = tabulate(x.rows, (i) => Number(i >= rows.train.length));
  const [first] = residuals;
  const signals = [isTest, first, loss.map(Math.sqrt), first.map((value, i) => value * isTest[i])];
  const kept = new Set(signals.flatMap((signal) => screenFeatures(x, signal, FEATURES_A_SCREEN)));
  // Rows are often chosen for labelling by their prediction or their expected loss.
  const logs = [weight, expectedLoss].map((values) =>
    asColumn(values.map((value) => Math.log(Math.max(value, 0) + 1e-9))),
  );
  return {
    x: joinColumns(pickColumns(x, [...kept]), ...logs, pickColumns(scores, leading)),
    trainRows: rows.train.length,
    rows: indices,
    classes: scored.task === 'classification',
    responses: leading.map((k) => responseOf({ y, scores }, k)),
    residuals,
    loss,
    expectedLoss,
    units: numberUnits(perSide((side) => unitKeys(scored, side, rows[side], testGroups))),
  };
}
