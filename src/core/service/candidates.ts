// The models to forecast, each with its scores of the batch and what the training rows show of it.
import { checkModel } from '../checks/predictions/check-model';
import { withTestRows } from '../encoding/sample';
import { failedCheck } from '../forecast/doubts';
import { type Candidate, fittedModel, type Study, usersModel } from '../forecast/scored-model';
import { soundScores } from '../forecast/sound-scores';
import { predictModel } from '../learners/model/model';
import type { MetricId } from '../options';
import { InputError } from '../runtime/errors';
import type { Dataset } from '../table/dataset';
import { type Adapted, treeScores } from './adapt';
import type { Batch } from './assess';
import { fitLosses, type Reference } from './fit';
import { oversamplingDoubts, rowsConcerned } from './incidents';
import { type Run, together } from './run';

/** One object, since a stage is known by its arguments. */
const NO_CLASSES: string[] = [];

/** The batch as a forecast sees it, and the user's models in the order given. */
export async function studyOf(
  run: Run,
  reference: Reference,
  batch: Batch,
): Promise<{ study: Study; theirs: Candidate[] }> {
  const { training, folds, trees, yardstick: model, randomFoldLoss } = reference;
  const { dataset, sample, unseenCost } = batch;
  const { outcome, seed } = training;
  const request = { own: reference.sample, other: sample, inputs: batch.relevance.modelled };
  const encoded = await run.stage('reference features', withTestRows, request);
  const weights = batch.weights.values;
  const sampleWeights = dataset.outcome?.sampleWeights;
  const study = {
    sample,
    inputs: encoded.x,
    labels: outcome.labels.train,
    weights,
    sampleWeights,
    folds,
    unseenCost,
    seed,
  };
  const stepped = model && trees && (await treeScores(run, trees, batch));
  const predicted =
    model &&
    (await run.detail('yardstick’s predictions', predictModel, { model, sample: encoded, trees: stepped }));
  const yardstick = predicted && {
    ...fittedModel('yardstick', predicted.scores, outcome),
    variance: predicted.variance,
  };
  const inputAbsent = dataset.columns.some(
    ({ role, present }) => role !== 'target' && role !== 'weight' && !present.test,
  );
  const common = {
    study,
    yardstick,
    randomFoldLoss,
    classes: outcome.classes?.names ?? NO_CLASSES,
    scale: run.options.predictionScale,
  };
  const oversampled = await oversamplingDoubts(run, dataset, batch.columns);
  const ofInputs = rowsConcerned(batch.incidents, null);
  const theirs = dataset.predictions.map(async (prediction, k): Promise<Candidate> => {
    const [own, what] = [usersModel(prediction, outcome), `checks on ${prediction.name}`];
    const ofPredictions = rowsConcerned(batch.incidents, prediction.name);
    const isBroken = ofInputs.length + ofPredictions.length > 0;
    const checked = await run.detail(what, checkModel, {
      ...common,
      // Broken test scores say no more of how the training ones were made than those that lack an input.
      inputAbsent: inputAbsent || isBroken,
      model: own,
      column: prediction.columns[0],
    });
    run.note(what, checked?.findings ?? []);
    const doubts = checked?.doubts ?? [failedCheck(run.failureOf(what) ?? '')];
    const request = { model: own, trainRows: sample.rows.train, ofInputs, ofPredictions };
    return {
      model: own,
      isOurs: false,
      ...(isBroken &&
        yardstick && {
          sound: await run.stage(`sound scores of ${own.name}`, soundScores, { ...request, yardstick }),
        }),
      yardstick,
      lossModels: reference.lossModels[k],
      doubts: [...oversampled, ...doubts],
      optimism: checked?.optimism ?? 1,
    };
  });
  return { study, theirs: await together(...theirs) };
}

/** Ours is judged at the user's threshold, where that is a probability. */
function ownThreshold({ predictions, outcome }: Dataset, threshold?: number): number | undefined {
  const leader = predictions.at(-1);
  if (leader) return leader.kind === 'probabilities' ? leader.threshold : undefined;
  if (outcome?.classes && threshold !== undefined && !(threshold >= 0 && threshold <= 1))
    throw new InputError(
      `Our model gives probabilities, so the threshold must lie between 0 and 1, not ${threshold}.`,
    );
  return threshold;
}

/** Ours, and then the baseline. Each has loss models of its own, so that neither's figures move with the other. */
export async function ownCandidates(
  run: Run,
  reference: Reference,
  { dataset, columns, written }: Batch,
  { model, predictions: { scores, variance }, sound, baseline }: Adapted,
  asked: MetricId[],
): Promise<Candidate[]> {
  const threshold = ownThreshold(dataset, run.options.threshold);
  const models = [
    { ...fittedModel('ours', scores, model.outcome, threshold), variance },
    // The baseline has seen only the repaired inputs, so it would seem unharmed beside the others.
    ...(written ? [] : [fittedModel('baseline', baseline, model.outcome, threshold)]),
  ];
  const doubts = await oversamplingDoubts(run, dataset, columns);
  const candidates = models.map(async (own, k): Promise<Candidate> => {
    const fitted =
      k === 0
        ? { heldOut: model.heldOut, beside: model }
        : { heldOut: baseline.train, beside: null, isBrief: true };
    const lossModels = await fitLosses(run, reference, { name: own.name, ...fitted }, asked);
    const candidate = { model: own, isOurs: true, yardstick: null, lossModels, doubts, optimism: 1 };
    return sound ? { ...candidate, sound: { scores: sound, unknown: null } } : candidate;
  });
  return together(...candidates);
}
