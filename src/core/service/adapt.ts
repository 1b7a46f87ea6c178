// Our model for these test rows: Ĵ_test, SC, IWSC or weighted validation choose its ridge, and the weights its blend.
import { type EncodedSample, withTestRows } from '../encoding/sample';
import { quoteColumn } from '../format';
import {
  combineMembers,
  type Model,
  predictBaseline,
  type Predictions,
  predictModel,
} from '../learners/model/model';
import { modelReport, selectionFindings } from '../learners/model/model-report';
import { predictTrees } from '../learners/model/tree-member';
import { profileOf } from '../learners/ridge/profile';
import type { ModelReport } from '../learners/ridge/result';
import type { Matrix } from '../numeric/matrix';
import { modelOf } from '../options';
import type { TreeMember } from '../learners/model/tree-member';
import { InputError } from '../runtime/errors';
import type { PerSide } from '../sides';
import type { Dataset } from '../table/dataset';
import type { Batch } from './assess';
import type { Reference } from './fit';
import { fitRidge, UNSHAPED } from './ridge';
import { type Run, together } from './run';

export interface Adapted {
  model: Model;
  predictions: Predictions;
  /** Where inputs are broken: our test scores from the repaired ones. `predictions` are from those written. */
  sound: Matrix | null;
  baseline: PerSide<Matrix>;
  /** Null beside a user's model. */
  report: ModelReport | null;
}

export const treeScores = (
  run: Run,
  member: TreeMember,
  { dataset }: Pick<Batch, 'dataset'>,
): Promise<Matrix> =>
  run.stage('tree scores', predictTrees, { member, inputs: dataset.inputs, rows: dataset.files.test.rows });

/** A repair is our guess, so it informs the forecast and never a prediction. */
async function scoresAsWritten(
  run: Run,
  model: Model,
  own: EncodedSample,
  dataset: Dataset,
): Promise<PerSide<Matrix>> {
  const aside = await run.aside('our predictions');
  const sample = await aside.stage('features', withTestRows, { own, other: own, inputs: dataset.inputs });
  const trees = model.trees && (await treeScores(aside, model.trees, { dataset }));
  return (await aside.stage('predictions', predictModel, { model, sample, trees })).scores;
}

export async function adapt(run: Run, reference: Reference, batch: Batch): Promise<Adapted> {
  const { dataset, sample, columns } = batch;
  const { outcome, predictions: theirs } = reference.training;
  // Beside a user's model ours is the standard to compare with, so the options that shape the ridge do not apply.
  const options = theirs.length > 0 ? { ...run.options, ...UNSHAPED } : run.options;
  const asked = modelOf(options);
  const kind = asked === 'auto' ? 'blend' : asked;
  const trees = kind === 'ridge' ? null : reference.trees;
  if (kind !== 'ridge' && !trees) throw new Error('its trees failed.');
  const weights = batch.weights.values.train;
  // Where the trees alone predict, the ridge only carries the papers' criteria, and needs no search of bases.
  const basis = kind === 'trees' && options.basis === 'auto' ? 'linear' : options.basis;
  const data = { sample, outcome, folds: reference.folds, weights };
  const [{ member: ridge, selection }, stepped] = await together(
    fitRidge(run, 'model', data, { ...options, basis, isMember: kind !== 'ridge' }),
    trees && treeScores(run, trees, batch),
  );
  run.note('selection', selectionFindings(selection, options));
  const members = { kind, ridge, trees, outcome, rows: sample.rows.train } as const;
  const model = await run.stage('combining', combineMembers, members);
  const [predictions, baseline] = await together(
    run.stage('predictions', predictModel, { model, sample, trees: stepped }),
    run.stage('baseline', predictBaseline, { model, sample }),
  );
  const scores = batch.written && (await scoresAsWritten(run, model, sample, batch.written.dataset));
  const adapted = {
    model,
    baseline,
    predictions: scores ? { ...predictions, scores } : predictions,
    sound: scores && predictions.scores.test,
  };
  if (theirs.length > 0) return { ...adapted, report: null };

  const { along } = options;
  const names = columns.map(({ name }) => name);
  if (along && !names.includes(along))
    throw new InputError(`There is no column ${quoteColumn(along)} to draw the fit along.`);
  const profile = profileOf({ dataset, sample, ...ridge }, [...(along ? [along] : []), ...names]);
  // The baseline's figure compares two forecasts, which come later, as does the refit with the weights.
  const report = {
    ...modelReport(model, selection, predictions.ridgeShare),
    retraining: null,
    baseline: null,
    profile,
  };
  return { ...adapted, report };
}
