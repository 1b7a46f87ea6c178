import type { Outcome } from '../table/outcome';
import { temperedWeights } from '../learners/blend';
import { retrainingOf } from '../learners/retraining';
import { holdsOutFolds } from '../learners/ridge/problem';
import type { Retraining } from '../learners/ridge/result';
import { fitTrees, type TreeModel, treeScoresOnThreads } from '../learners/trees/fit';
import { randomFoldScores, reweightedLosses } from '../learners/trees/refits';
import { classTarget, fromTreeScores, numberTarget, type TreeScale } from '../learners/trees/target';
import { treeRows } from '../learners/trees/training-rows';
import { indicesWhere, pick } from '../numeric/buffers';
import { type Matrix, pickRows } from '../numeric/matrix';
import { type Run, together } from './run';
import type { Weighted } from './shift-stages';

/** Scores are in the target's units, or each class's log probability up to a constant for the row. */
export interface TreeMember {
  model: TreeModel;
  scale: TreeScale;
  /** For the sample's training rows. */
  heldOut: Matrix;
  /** For every test row. */
  test: Matrix;
  retraining: Retraining | null;
  /** Where folds are groups or times: scores under random folds, at some places in the sample. */
  atRandom: { places: Uint32Array; heldOut: Matrix } | null;
}

async function fitMember(run: Run, weighted: Weighted, outcome: Outcome): Promise<TreeMember> {
  const { dataset, sample, folds, weights } = weighted;
  const { executor } = run;
  const { seed } = run.options;
  const classes = outcome.classes?.names.length ?? 0;
  const training = treeRows(dataset, weighted.relevance.modelled, {
    sampled: sample.rows.train,
    folds,
    outputs: classes > 2 ? classes : 1,
    seed,
  });
  const { rows, samplePlaces } = training;
  const labels = pick(outcome.labels.train, rows);
  const target = classes ? classTarget(labels, classes) : numberTarget(labels);
  const importance = pick(weights.values.train, rows);
  const problem = { training, target, lossWeights: temperedWeights(importance), seed };
  const atPlaces = (heldOut: Matrix, places: Uint32Array): Matrix =>
    fromTreeScores(pickRows(heldOut, places), target);

  const fit = await fitTrees(problem, executor);
  const uneven = importance.some((weight) => weight !== importance[0]);
  const [test, paired, random] = await together(
    treeScoresOnThreads(fit.model, dataset.inputs, sample.counts.test, executor),
    uneven ? reweightedLosses(problem, fit, importance, executor) : null,
    holdsOutFolds(folds) ? randomFoldScores(problem, executor) : null,
  );
  const places = indicesWhere(samplePlaces.length, (i) => random?.known[samplePlaces[i]] === 1);
  return {
    model: fit.model,
    scale: { link: target.link, centre: target.centre, scale: target.scale },
    heldOut: atPlaces(fit.heldOut, samplePlaces),
    test: fromTreeScores(test, target),
    retraining: paired && retrainingOf(paired),
    atRandom: random && {
      places,
      heldOut: atPlaces(
        random.heldOut,
        places.map((i) => samplePlaces[i]),
      ),
    },
  };
}

export function treeStage(run: Run, weighted: Weighted, outcome: Outcome): Promise<TreeMember> {
  const { sample, folds, weights } = weighted;
  return run.stage('trees', [sample, folds, weights, outcome], () => fitMember(run, weighted, outcome));
}
