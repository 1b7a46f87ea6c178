// A change in one window or segment, which the test of all rows together would dilute.
import { indicesWhere, pick } from '../../numeric/buffers';
import { normalTail } from '../../numeric/distributions';
import { dot, sum, weightedMean } from '../../numeric/summary';
import type { PooledRows } from './pooled-rows';
import { clusteredSquares, type Overlap, SIGNIFICANCE } from './relation-test';

export interface RelationPart {
  /** As it follows "in". */
  name: string;
  /** Indices among each side's rows. A window is compared with all the training rows. */
  test: Uint32Array;
  train?: Uint32Array;
  /** How many parts it was picked from by these same labels. */
  pickedFrom?: number;
}

const FEWEST_ROWS = 10;
/** In standard deviations. It is larger than the whole test's, since a part's inputs are less well matched. */
const LEAST_EFFECT = 0.35;
/** A part whose loss is this many times the forecast is not cleared by a test that finds nothing. */
const SUSPECT_RATIO = 2;

const squared = (values: Float64Array): Float64Array => values.map((value) => value * value);
const unitsAt = ({ unitOf }: Overlap, places: Uint32Array): Uint32Array => places.map((k) => unitOf[k]);

/** The correlation between two rows of one unit. */
function correlationWithin(signal: Float64Array, overlap: Overlap, places: Uint32Array): number {
  const [values, units] = [pick(signal, places), unitsAt(overlap, places)];
  const pairs =
    clusteredSquares(
      values.map(() => 1),
      units,
    ) - values.length;
  const own = dot(values, values);
  return Math.max(0, (clusteredSquares(values, units) - own) / pairs / (own / values.length) || 0);
}

/**
 * The difference of two means, each weighted toward the other side's inputs. A window holds too few units to show
 * their scatter, so the correlation within a unit is the training rows'.
 */
function contrast(
  signal: Float64Array,
  overlap: Overlap,
  sides: Uint32Array[],
  correlation: number,
): { pValue: number; effect: number } {
  const [train, test] = sides.map((places) => {
    const [values, weights] = [pick(signal, places), pick(overlap.sideResidual, places).map(Math.abs)];
    const shared = clusteredSquares(weights, unitsAt(overlap, places));
    return {
      level: weightedMean(values, weights),
      scatter: weightedMean(squared(values), weights),
      spread: (correlation * shared + (1 - correlation) * dot(weights, weights)) / sum(weights) ** 2,
    };
  });
  const sd = Math.sqrt(
    Math.max(train.scatter, test.scatter - test.level ** 2, (train.scatter + test.scatter) / 2),
  );
  const effect = Math.abs(test.level - train.level) / sd || 0;
  return { pValue: 2 * normalTail(effect / Math.sqrt(train.spread + test.spread)), effect };
}

/** The parts in which the relation changed, and those whose labels leave that open. */
export function testParts(
  pooled: PooledRows,
  overlap: Overlap,
  signals: Float64Array[],
  parts: RelationPart[],
): { changedIn: string[]; openIn: string[]; pValue: number } {
  const { rows, trainRows, loss, expectedLoss } = pooled;
  const inOverlap = (holds: (i: number) => boolean): Uint32Array =>
    indicesWhere(overlap.rows.length, (k) => holds(overlap.rows[k]));
  const training = inOverlap((i) => i < trainRows);
  const correlations = signals.map((signal) => correlationWithin(signal, overlap, training));
  const results = parts.map(({ name, pickedFrom = 1, ...part }) => {
    const [train, test] = [part.train && new Set(part.train), new Set(part.test)];
    const isOwn = (i: number): boolean => i >= trainRows && test.has(rows[i]);
    const labelled = indicesWhere(rows.length, isOwn);
    const sides = [inOverlap((i) => i < trainRows && (train?.has(rows[i]) ?? true)), inOverlap(isOwn)];
    const tests = sides.every(({ length }) => length >= FEWEST_ROWS)
      ? signals.map((signal, s) => contrast(signal, overlap, sides, correlations[s]))
      : [];
    const count = parts.length * signals.length * pickedFrom;
    const pValue = Math.min(1, ...tests.map((one) => (one.effect < LEAST_EFFECT ? 1 : count * one.pValue)));
    const isSuspect = sum(pick(loss, labelled)) > SUSPECT_RATIO * sum(pick(expectedLoss, labelled));
    const isTested = tests.length > 0 && 2 * sides[1].length >= labelled.length;
    return { name, pValue, isOpen: labelled.length >= 2 * FEWEST_ROWS && (isSuspect || !isTested) };
  });
  const changed = results.filter(({ pValue }) => pValue < SIGNIFICANCE);
  return {
    changedIn: changed.map(({ name }) => name),
    openIn: results.filter((one) => one.isOpen && !changed.includes(one)).map(({ name }) => name),
    pValue: Math.min(1, ...results.map(({ pValue }) => pValue)),
  };
}
