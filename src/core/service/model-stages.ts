import type { Outcome } from '../table/outcome';
import { quoteColumn } from '../format';
import { retrainingOf } from '../learners/retraining';
import { termCount } from '../learners/ridge/bases';
import { profileOf } from '../learners/ridge/profile';
import { reweightedRidgeLosses } from '../learners/ridge/refits';
import type { ModelReport, Retraining } from '../learners/ridge/result';
import { savedBasis, savedTrees } from '../learners/saved/convert';
import { FORMAT, type SavedModel, VERSION } from '../learners/saved/schema';
import { modelOf } from '../options';
import { InputError } from '../runtime/errors';
import type { ColumnReport } from '../shift/result';
import type { PerSide } from '../sides';
import { blendMembers } from './blend-stage';
import type { Combined, FittedMembers } from './combined';
import { ridgeStages } from './ridge-stages';
import { type Run, together } from './run';
import type { Weighted } from './shift-stages';
import { stackMembers } from './stack-stage';
import { treeStage } from './tree-stages';

/** Our model, as what judges it sees it. The papers' quantities are those of its `ridge`. */
export interface OwnModel extends Combined, Pick<FittedMembers, 'kind' | 'ridge' | 'trees'> {
  /** For the sample's rows: the predictive variance in units of σ², which grows away from the training rows. */
  variance: PerSide<Float64Array>;
  /** Null where the weights are equal. */
  retraining: Retraining | null;
}

/** Beside a user's model ours is the standard to compare with, so the options that shape the ridge do not apply. */
const UNSHAPED = {
  basis: 'auto',
  select: 'auto',
  targetTransform: 'none',
  ridge: undefined,
  flattening: undefined,
  priorMean: 'zero',
  posterior: 'auto',
} as const;

export async function modelStages(run: Run, weighted: Weighted, outcome: Outcome): Promise<OwnModel> {
  const options = weighted.dataset.predictions.length > 0 ? { ...run.options, ...UNSHAPED } : run.options;
  const asked = modelOf(options);
  const kind = asked === 'auto' ? 'blend' : asked;
  const [ridge, trees] = await together(
    ridgeStages(run, weighted, outcome, options),
    kind === 'ridge' ? null : treeStage(run, weighted, outcome),
  );
  const { threshold = 1 / 2 } = options;
  const fitted: FittedMembers = {
    kind,
    ridge,
    trees,
    sample: weighted.sample,
    outcome,
    threshold,
    executor: run.executor,
  };
  const combined = await run.stage('combining', [kind, ridge.fit, trees, threshold], () =>
    outcome.classes ? stackMembers(fitted, outcome.classes) : blendMembers(fitted),
  );
  return { ...combined, kind, ridge, trees, variance: ridge.fit.variance, retraining: retrainingFor(fitted) };
}

/** The trees stand for the usual model, where we have them. */
function retrainingFor({ ridge: { search }, trees }: FittedMembers): Retraining | null {
  if (trees) return trees.retraining;
  const { importance } = search.problem;
  return importance.some((weight) => weight !== importance[0])
    ? retrainingOf(reweightedRidgeLosses(search))
    : null;
}

/** `baseline` is left null: it compares two forecasts, which come later. */
export function modelReport(
  run: Run,
  weighted: Weighted,
  own: OwnModel,
  columns: ColumnReport[],
): ModelReport {
  const { search, selection, fit } = own.ridge;
  const { chosen, candidates, ridges } = search;
  const { along } = run.options;
  if (along && !columns.some(({ name }) => name === along)) {
    throw new InputError(`There is no column ${quoteColumn(along)} to draw the fit along.`);
  }
  const shares = [
    { name: 'ridge', share: own.ridgeShare },
    { name: 'trees', share: 1 - own.ridgeShare },
  ] as const;
  return {
    status: 'ok',
    kind: own.kind,
    members: shares.filter(({ name }) => own.kind === 'blend' || own.kind === name),
    retraining: own.retraining,
    basis: fit.basis.name,
    description: fit.basis.description,
    terms: termCount(fit.basis),
    ridge: fit.ridge,
    flattening: fit.flattening,
    criterion: selection.criterion,
    ridges,
    choices: selection.choices,
    candidates: candidates.map((one) => ({
      basis: one.basis.name,
      description: one.basis.description,
      score: one.score,
      chosen: one === chosen,
    })),
    baseline: null,
    profile: profileOf({ ...weighted, search, fit }, [
      ...(along ? [along] : []),
      ...columns.map(({ name }) => name),
    ]),
  };
}

export function savedModelOf({ dataset, sample }: Weighted, own: OwnModel, target: string): SavedModel {
  const { fit, search, smearing } = own.ridge;
  return {
    format: FORMAT,
    version: VERSION,
    target,
    inputs: dataset.inputs.map(({ name, type }) => ({ name, type })),
    reading: dataset.savedReading(),
    targetScale: search.target.scale,
    smearing,
    features: fit.basis.inputs.map((j) => sample.features[j]),
    basis: savedBasis(fit.basis),
    coefficients: Array.from(fit.coefficients),
    ...(own.trees && { trees: savedTrees(own.trees.model, own.trees.scale) }),
    ...own.saved,
  };
}
