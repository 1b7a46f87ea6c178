// Whether it is time to retrain: our trees, fitted on the reference and the recent labelled rows, against the
// leading model on the latest labelled batches, which they have not seen.
import { formatCount, listWords } from '../format';
import { softmax } from '../learners/stacking';
import { fitTrees, treeScores } from '../learners/trees/fit';
import { classTarget, fromTreeScores, numberTarget } from '../learners/trees/target';
import { treeRows } from '../learners/trees/training-rows';
import { formatDifference, formatMetric, worseBy } from '../metrics/catalog';
import { TOP_SCORE } from '../metrics/measure';
import type { Metric } from '../metrics/metric';
import { indicesBetween } from '../numeric/buffers';
import { Z_90 } from '../numeric/distributions';
import { type Matrix, stackRows } from '../numeric/matrix';
import { sum, variance } from '../numeric/summary';
import type { Executor } from '../runtime/executor';
import { type PerSide, perSide } from '../sides';
import { independentRows } from '../table/folds/folds';
import { columnsOf, type Examples, examplesOf, joined } from './examples';
import type { BatchRecord, HistoryStore, PeriodRecord, Subject } from './history';
import { metricFrom } from './metric';
import { jackknifeVariance, measureOn, type Scored } from './measure';
import type { RetrainingAdvice } from './report';

/** Fewer labelled rows than this, on either side, say nothing. */
const LEAST_ROWS = 50;

async function refittedScores(
  sides: PerSide<Examples[]>,
  { classes }: Subject,
  seed: number,
  executor: Executor,
): Promise<Matrix> {
  const columns = columnsOf(sides);
  const labels = perSide((side) => joined(sides[side].map((one) => one.labels)));
  const [count, kinds] = [labels.train.length, classes?.names.length ?? 0];
  const training = treeRows(columns, {
    sampled: indicesBetween(0, count),
    folds: independentRows(count),
    outputs: kinds > 2 ? kinds : 1,
    seed,
  });
  const target = classes ? classTarget(labels.train, kinds) : numberTarget(labels.train);
  const { model } = await fitTrees({ training, target, seed }, executor);
  const scores = fromTreeScores(treeScores(model, columns, labels.test.length), target);
  return classes ? softmax(scores) : scores;
}

function messageOf(
  { advice, metric, current, refitted, gain, fittedOn, testedOn }: Omit<RetrainingAdvice, 'message'>,
  name: string,
): string {
  const signed = (value: number): string => `${value < 0 ? '−' : '+'}${formatDifference(metric, value)}`;
  const answer = {
    retrain: 'Retraining would pay',
    keep: 'Retraining would not pay yet',
    'cannot-tell': 'It is not clear that retraining would pay',
  }[advice];
  const range = `a gain of ${signed(gain.low)} to ${signed(gain.high)}`;
  return `${answer}: on ${listWords(testedOn.batches)}, our trees refitted with ${formatCount(fittedOn.rows)} earlier labelled rows reach ${name} ${formatMetric(metric, refitted)} against the model's ${formatMetric(metric, current)}, ${range}.`;
}

/** `recent` are the labelled batches to use, oldest first. */
export async function adviseRetraining(
  store: HistoryStore,
  recent: BatchRecord[],
  { period, subject, metric: id }: { period: PeriodRecord; subject: Subject; metric: Metric['id'] },
  executor: Executor,
): Promise<RetrainingAdvice | null> {
  if (recent.length < 2 || period.inputs === null) return null;
  const cut = recent.length - (recent.length < 4 ? 1 : 2);
  const examples = await Promise.all(recent.map((batch) => examplesOf(store, batch, subject, 'labelled')));
  const [earlier, later] = [examples.slice(0, cut), examples.slice(cut)];
  const [fitted, tested] = [earlier, later].map((some) => sum(some.map(({ labels }) => labels.length)));
  const inputs = (await store.read(period.inputs)) as Record<string, Float64Array>;
  const train = [{ inputs, labels: inputs.label }, ...earlier];
  if (Math.min(fitted, tested) < LEAST_ROWS || Object.keys(inputs).length <= 2) return null;

  const theirs: Scored = {
    rule: later[0].rule,
    labels: joined(later.map(({ labels }) => labels)),
    scores: later.map(({ scores }) => scores).reduce(stackRows),
    weights: later[0].weights && joined(later.map(({ weights, labels }) => weights ?? labels.map(() => 1))),
  };
  const ours: Scored = {
    ...theirs,
    scores: await refittedScores({ train, test: later }, subject, period.options.seed ?? 1, executor),
    // A threshold on scores that are no probabilities means nothing for ours.
    rule:
      subject.models.at(-1)?.kind === 'probabilities'
        ? theirs.rule
        : { ...theirs.rule, threshold: TOP_SCORE.threshold },
  };
  const metric = metricFrom(id, period.options, recent[cut].rows);
  const gainOn = (rows: Uint32Array): number =>
    worseBy(id, measureOn(metric, theirs, rows), measureOn(metric, ours, rows));
  const all = indicesBetween(0, tested);
  const first = later[0].labels.length;
  const byBatch = [all.subarray(0, first), all.subarray(first)].map(gainOn);
  // The gain may differ from batch to batch by more than the rows explain.
  const margin = Z_90 * Math.sqrt(Math.max(jackknifeVariance(all, gainOn), variance(byBatch) / 2 || 0));
  const estimate = gainOn(all);
  if (!Number.isFinite(estimate + margin)) return null;
  const gain = { estimate, low: estimate - margin, high: estimate + margin };
  const names = recent.map(({ name }) => name);
  const found = {
    advice: gain.low > 0 ? 'retrain' : gain.high <= 0 ? 'keep' : 'cannot-tell',
    metric: id,
    current: measureOn(metric, theirs, all),
    refitted: measureOn(metric, ours, all),
    gain,
    fittedOn: { batches: names.slice(0, cut), rows: fitted },
    testedOn: { batches: names.slice(cut), rows: tested },
  } as const;
  return { ...found, message: messageOf(found, metric.name) };
}
