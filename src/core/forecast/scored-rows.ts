import { type Folds, foldsOfRows } from '../table/folds/folds';
import { classify } from '../metrics/measure';
import { indicesWhere, pick, tabulate } from '../numeric/buffers';
import { type Matrix, pickRows, someRows } from '../numeric/matrix';
import type { Task } from '../options';
import { type PerSide, perSide } from '../sides';
import { hasScore, type ScoredModel, type Study } from './scored-model';

/** One side's rows under one model: all of them, or a seeded sample of a large file. */
export interface ScoredSide {
  /** Indices into the side's rows used, ascending. The other fields have one entry for each. */
  rows: Uint32Array;
  /** Encoded inputs: standardised numbers, missing flags and one-hot levels. */
  x: Matrix;
  /** The target or the index of its class; NaN where a test row has no label. */
  y: Float64Array;
  /** The predicted value or class, out of sample on both sides. */
  prediction: Float64Array;
  /** The predicted value as one column, or a score for each class. */
  scores: Matrix;
  /** The importance weight. */
  weight: Float64Array;
  sampleWeight?: Float64Array;
  /** The squared error, or 1 for a wrong class and 0 for the right one; NaN without a label. */
  loss: Float64Array;
  /** The forecast of `loss`, which never depends on the row's own label. */
  expectedLoss: Float64Array;
}

export interface ScoredRows extends PerSide<ScoredSide> {
  task: Task;
  /** The input behind each column of `x`. */
  featureColumns: string[];
  /** Of the training rows. */
  folds: Folds;
}

/** The predicted value, or the index of the predicted class. */
export function predictedFrom({ kind, rule }: ScoredModel, scores: Matrix): Float64Array {
  return kind === 'values' ? scores.data : Float64Array.from(classify(scores, rule).predicted);
}

export function lossesOf(task: Task, y: Float64Array, prediction: Float64Array): Float64Array {
  return tabulate(y.length, (i) => {
    const residual = y[i] - prediction[i];
    return task === 'regression' ? residual * residual : Math.abs(Math.sign(residual));
  });
}

/** The sample's rows that a model scores, before their losses are forecast, and their places in the sample. */
export function scoreSample(
  study: Study,
  model: ScoredModel,
): { scored: ScoredRows; places: PerSide<Uint32Array> } {
  const { sample, folds } = study;
  const task = model.kind === 'values' ? 'regression' : 'classification';
  const places = perSide((side) =>
    indicesWhere(sample.rows[side].length, (i) => hasScore(model.scores[side], sample.rows[side][i])),
  );
  if (places.test.length === 0) throw new Error('No test row has a prediction.');
  const sides = perSide((side): ScoredSide => {
    const rows = places[side].map((place) => sample.rows[side][place]);
    const scores = someRows(model.scores[side], rows);
    const prediction = predictedFrom(model, scores);
    const unknown = new Float64Array(rows.length).fill(NaN);
    const y = side === 'train' ? pick(study.labels, rows) : unknown;
    const x = someRows(sample.x[side], places[side]);
    const weight = pick(study.weights[side], rows);
    return {
      rows,
      x,
      y,
      prediction,
      scores,
      weight,
      sampleWeight: study.sampleWeights && pick(study.sampleWeights[side], rows),
      loss: lossesOf(task, y, prediction),
      expectedLoss: unknown,
    };
  });
  return {
    scored: { ...sides, task, folds, featureColumns: sample.features.map(({ column }) => column) },
    places,
  };
}

export function scoredWithin(scored: ScoredRows, places: PerSide<Uint32Array>): ScoredRows {
  const sides = perSide((side): ScoredSide => {
    const [own, at] = [scored[side], places[side]];
    let x: Matrix | undefined;
    return {
      rows: at.map((place) => own.rows[place]),
      // By far the largest part, and only labels need it.
      get x() {
        return (x ??= pickRows(own.x, at));
      },
      y: pick(own.y, at),
      prediction: pick(own.prediction, at),
      scores: pickRows(own.scores, at),
      weight: pick(own.weight, at),
      sampleWeight: own.sampleWeight && pick(own.sampleWeight, at),
      loss: pick(own.loss, at),
      expectedLoss: pick(own.expectedLoss, at),
    };
  });
  return { ...scored, ...sides, folds: foldsOfRows(scored.folds, places.train) };
}

export function withExpectedLoss(scored: ScoredRows, expected: PerSide<Float64Array>): ScoredRows {
  return { ...scored, ...perSide((side) => ({ ...scored[side], expectedLoss: expected[side] })) };
}

/** `labels` has one entry for every test row. */
export function withTestLabels(scored: ScoredRows, labels: Float64Array): ScoredRows {
  const y = pick(labels, scored.test.rows);
  return { ...scored, test: { ...scored.test, y, loss: lossesOf(scored.task, y, scored.test.prediction) } };
}
