// Our model of a number: the ridge, the trees, or their blend.
import {
  applyBlend,
  type Blend,
  fitBlend,
  type Members,
  ridgeShareAt,
  temperedWeights,
} from '../learners/blend';
import { holdsOutFolds } from '../learners/ridge/problem';
import { leaveOneRowOut } from '../learners/ridge/refits';
import { fitBaseline } from '../learners/ridge/sample-fit';
import { inTargetUnits } from '../learners/ridge/target';
import { savedMatrix } from '../learners/saved/convert';
import { indicesBetween, pick } from '../numeric/buffers';
import { asColumn } from '../numeric/matrix';
import { mean } from '../numeric/summary';
import { perSide } from '../sides';
import { type Combined, type FittedMembers, overAllRows } from './combined';

type FitBlend = (held: Members, y: Float64Array, weights: Float64Array) => Blend;

async function randomFoldLoss(fitted: FittedMembers, y: Float64Array, fitTo: FitBlend): Promise<number> {
  const { search, fit, smearing } = fitted.ridge;
  const random = fitted.trees?.atRandom;
  const places = random?.places ?? indicesBetween(0, y.length);
  const { data } = await leaveOneRowOut(search, asColumn(search.problem.y), fit.equivalent, fitted.executor);
  const held = {
    ridge: pick(data, places).map((value) => inTargetUnits(value, search.target.scale, smearing)),
    trees: random?.heldOut.data ?? null,
    variance: pick(fit.variance.train, places),
  };
  const labels = pick(y, places);
  const predictions = applyBlend(
    fitTo(
      held,
      labels,
      labels.map(() => 1),
    ),
    held,
  );
  return mean(predictions.map((value, i) => (value - labels[i]) ** 2));
}

export async function blendMembers(fitted: FittedMembers): Promise<Combined> {
  const { kind, ridge, trees, sample, outcome, executor } = fitted;
  const { search, fit, predictions } = ridge;
  const rows = sample.rows.train;
  const y = pick(outcome.labels.train, rows);
  const neverNegative = outcome.labels.train.every((label) => label >= 0);
  const fitTo: FitBlend = ({ ridge: smooth, trees: stepped, variance }, labels, weights) =>
    kind === 'blend' && stepped && variance
      ? fitBlend({ ridge: smooth, trees: stepped, variance }, labels, weights, neverNegative)
      : { share: Number(kind === 'ridge'), lean: 0, neverNegative };

  const held = {
    ridge: pick(predictions.train, rows),
    trees: trees?.heldOut.data ?? null,
    variance: fit.variance.train,
  };
  const blend = fitTo(held, y, temperedWeights(search.problem.importance));
  const alone = { ridge: predictions.train, trees: null, variance: null };
  const test = {
    ridge: predictions.test,
    trees: trees?.test.data ?? null,
    variance: fit.sketch?.out ?? null,
  };
  const [line, atRandom] = await Promise.all([
    fitBaseline(search, null, executor),
    holdsOutFolds(search.problem.folds) ? randomFoldLoss(fitted, y, fitTo) : null,
  ]);
  return {
    scores: {
      train: trees
        ? overAllRows(asColumn(applyBlend(blend, held)), sample)
        : asColumn(applyBlend(blend, alone)),
      test: asColumn(applyBlend(blend, test)),
    },
    baseline: perSide((side) =>
      asColumn(line[side].data.map((value) => inTargetUnits(value, search.target.scale, ridge.smearing))),
    ),
    randomFoldLoss: atRandom,
    ridgeShare: mean(fit.variance.test.map((variance) => ridgeShareAt(blend, variance))),
    saved: { blend: { ...blend, varianceRoot: fit.sketch && savedMatrix(fit.sketch.root) } },
  };
}
