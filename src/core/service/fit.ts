// All that depends on the training rows alone. With the same rows and design, a second batch finds it in the cache.
import { findLeaks } from '../checks/leaks/leak';
import { type EncodedSample, encodeSample } from '../encoding/sample';
import type { Candidate } from '../forecast/scored-model';
import { combineMembers, type Model, randomFoldLoss } from '../learners/model/model';
import { fitTreeMember, type TreeMember } from '../learners/model/tree-member';
import { holdsOutFolds } from '../learners/ridge/problem';
import { regressionMetrics } from '../metrics/choose';
import { onScale } from '../metrics/measure';
import { pick } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import { type MetricId, modelOf } from '../options';
import { fitLossModels } from '../reference/loss-models';
import type { TrainingRows } from '../reference/training-rows';
import { defineTask } from '../runtime/executor';
import { type Folds, foldsOfRows } from '../table/folds/folds';
import { fitRidge, UNSHAPED } from './ridge';
import { type Run, together } from './run';

export interface Reference {
  training: TrainingRows;
  /** Encoded from the training rows alone, with no test rows. */
  sample: EncodedSample;
  /** Of the sample's training rows. */
  folds: Folds;
  /** The columns that seem to give the target away; null if that check failed. */
  leaks: string[] | null;
  /** Null where a ridge alone was asked for, or the trees failed. */
  trees: TreeMember | null;
  /** A model of ours that knows nothing of the test rows, by which the user's are judged. Null if they have none. */
  yardstick: Model | null;
  /** Where folds are groups or times: the yardstick's loss under random folds instead. */
  randomFoldLoss: number | null;
  /** For each of the user's models. */
  lossModels: Candidate['lossModels'][];
}

const findLeaksTask = defineTask('findLeaks', findLeaks);

/** For the model called `name`, whose `heldOut` scores are of every training row. `beside` gives the variance. */
export async function fitLosses(
  run: Run,
  { training: { outcome, seed }, sample, folds }: Pick<Reference, 'training' | 'sample' | 'folds'>,
  {
    name,
    heldOut,
    beside,
    isBrief,
  }: { name: string; heldOut: Matrix; beside: Model | null; isBrief?: boolean },
  asked: MetricId[],
): Promise<Candidate['lossModels']> {
  if (outcome.classes) return {};
  const byScale = new Map(regressionMetrics(asked).map((metric) => [metric.scale, metric]));
  const fitted = [...byScale].map(async ([scale, metric]) => {
    const at = (values: Float64Array): Float64Array => onScale(metric, pick(values, sample.rows.train));
    const prediction = at(heldOut.data);
    const models = await run.stage(`loss models of ${name}, ${scale} scale`, fitLossModels, {
      x: sample.x.train,
      prediction,
      yardstick: beside && beside.heldOut !== heldOut ? at(beside.heldOut.data) : null,
      variance: beside?.ridge.fit.variance ?? prediction.map(() => 0),
      residuals: at(outcome.labels.train).map((label, i) => label - prediction[i]),
      folds,
      seed,
      isBrief,
    });
    return [scale, models] as const;
  });
  return Object.fromEntries(await together(...fitted));
}

export async function fit(run: Run, given: TrainingRows, asked: MetricId[]): Promise<Reference> {
  // Equal rows become the same object, so that every later comparison is quick.
  const training = await run.stage('training rows', (rows) => rows, given);
  const { inputs, outcome, predictions, seed } = training;
  const counts = { train: outcome.labels.train.length, test: 0 };
  const sample = await run.stage('reference encoding', encodeSample, { inputs, counts, seed });
  const rows = sample.rows.train;
  const folds = foldsOfRows(training.folds, rows);
  const isJudging = predictions.length > 0;
  const fitSmooth = (): ReturnType<typeof fitRidge> => {
    const weights = outcome.labels.train.map(() => 1);
    return fitRidge(run, 'yardstick', { sample, outcome, folds, weights }, { ...UNSHAPED, isMember: true });
  };
  const [trees, ridge, leaks] = await together(
    isJudging || modelOf(run.options) !== 'ridge'
      ? run.detail('trees', fitTreeMember, { inputs, outcome, folds: training.folds, sampled: rows, seed })
      : null,
    isJudging ? run.orElse('yardstick', fitSmooth(), () => null) : null,
    run.detail('leak check', (args, executor) => executor.run(findLeaksTask, args), {
      x: sample.x.train,
      y: pick(outcome.labels.train, rows),
      featureColumns: sample.features.map(({ column }) => column),
      task: outcome.task,
    }),
  );
  run.note('leaks', leaks ?? []);
  const members = ridge && trees && ({ kind: 'blend', ridge: ridge.member, trees, outcome, rows } as const);
  const yardstick = members && (await run.detail('yardstick', combineMembers, members));
  const common = { training, sample, folds };
  const [atRandom, ...lossModels] = await together(
    yardstick && holdsOutFolds(folds)
      ? run.detail('loss under random folds', randomFoldLoss, yardstick)
      : null,
    ...predictions.map(({ name, scores }) =>
      fitLosses(run, common, { name, heldOut: scores.train, beside: yardstick }, asked),
    ),
  );
  const leaking = leaks && leaks.flatMap(({ columns }) => columns ?? []);
  return { ...common, leaks: leaking, trees, yardstick, randomFoldLoss: atRandom, lossModels };
}
