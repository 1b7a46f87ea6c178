// The ridge as a member of our model: of a number in its own units, or of each class's indicator.
import type { EncodedSample } from '../../encoding/sample';
import { pick, sharedFloat64 } from '../../numeric/buffers';
import { asColumn, indicatorsOf, type Matrix } from '../../numeric/matrix';
import type { Executor } from '../../runtime/executor';
import type { Outcome } from '../../table/outcome';
import { predictAllRows } from '../ridge/all-rows';
import { type Fit, predictiveVariance, sketchOf } from '../ridge/fit';
import { fitSample } from '../ridge/sample-fit';
import type { Search } from '../ridge/search';
import { asIndicators, inTargetUnits, smearingOf, type TargetScale, twoClassValues } from '../ridge/target';

/** With two classes `fit` is to their values, and with more to the first contrast among them. */
export interface RidgeMember {
  search: Search;
  fit: Fit;
  smearing: number;
  twoValues: number[] | null;
  /** With three or more classes: what is fitted, for the sample's training rows. */
  indicators: Matrix | null;
  /** Unmixed; a column for each output. */
  coefficients: Matrix;
  /** For the sample's training rows. */
  heldOut: Matrix;
}

function writeInUnits(fitted: Float64Array, scale: TargetScale, smearing: number, to: Float64Array): void {
  for (let i = 0; i < to.length; i++) to[i] = inTargetUnits(fitted[i], scale, smearing);
}

/** From the scale that the ridge was fitted on to the target's units, or to a score for each class. `values` is room for the former. */
export function ridgeScores(
  member: Omit<RidgeMember, 'coefficients' | 'heldOut'>,
  fitted: Matrix,
  values = sharedFloat64(fitted.rows),
): Matrix {
  const { search, smearing, twoValues, indicators } = member;
  if (indicators) return fitted;
  writeInUnits(fitted.data, search.target.scale, smearing, values);
  return twoValues ? asIndicators(values, twoValues) : asColumn(values);
}

export async function ridgeMember(
  { search, fit, outcome, rows }: { search: Search; fit: Fit; outcome: Outcome; rows: Uint32Array },
  executor: Executor,
): Promise<RidgeMember> {
  const twoValues = twoClassValues(outcome);
  const classes = twoValues ? 0 : outcome.classes?.names.length;
  const targets = classes ? indicatorsOf(pick(outcome.labels.train, rows), classes) : null;
  const member = {
    search,
    fit,
    smearing: smearingOf(search.target, fit.heldOut),
    twoValues,
    indicators: targets,
  };
  const { coefficients, heldOut } = targets
    ? await fitSample({ problem: search.problem, targets }, search.chosen, fit.equivalent, executor)
    : { coefficients: asColumn(fit.coefficients), heldOut: asColumn(pick(fit.heldOut, rows)) };
  return { ...member, coefficients, heldOut: ridgeScores(member, heldOut) };
}

export interface RidgePredictions {
  /** For every test row. */
  scores: Matrix;
  /** In units of σ²: roughly for every test row, if asked for, and exactly for the sample's. */
  sketched: Float64Array | null;
  variance: Float64Array;
}

export async function predictRidge(
  { member, sample, sketch }: { member: RidgeMember; sample: EncodedSample; sketch: boolean },
  executor: Executor,
): Promise<RidgePredictions> {
  const { fit, coefficients, search } = member;
  const { basis, root } = fit;
  const rows = sample.counts.test;
  const rough = sketch ? { root: sketchOf(fit, search.problem.seed), out: sharedFloat64(rows) } : null;
  const [data, variance] = await Promise.all([
    predictAllRows({ basis, coefficients, sources: sample.sources.test, variance: rough }, rows, executor),
    executor.run(predictiveVariance, { basis, x: sample.x.test, root }),
  ]);
  const scores = ridgeScores(member, { rows, cols: coefficients.cols, data }, data);
  return { scores, sketched: rough?.out ?? null, variance };
}
