import type { Feature } from '../../encoding/feature';
import type { Dataset } from '../../table/dataset';
import type { Model } from '../model/model';
import { sketchOf } from '../ridge/fit';
import { savedBasis, savedMatrix, savedTrees } from './convert';
import { FORMAT, type SavedModel, VERSION } from './schema';

function savedCombination(model: Model, threshold: number): Pick<SavedModel, 'blend' | 'classes'> {
  const { combination, kind, ridge, outcome } = model;
  if ('blend' in combination) {
    const varianceRoot =
      kind === 'blend' ? savedMatrix(sketchOf(ridge.fit, ridge.search.problem.seed)) : null;
    return { blend: { ...combination.blend, varianceRoot } };
  }
  const { names = [], positive = null, values = null } = outcome.classes ?? {};
  const [one, other = 0] = combination.stack.coefficients;
  return {
    classes: {
      names,
      values: names.length === 2 ? values : null,
      decision: positive === null ? null : { positive: positive === 0 ? 0 : 1, threshold },
      stack: { ...combination.stack, coefficients: kind === 'trees' ? [0, one] : [one, other] },
      priorRatios: null,
    },
  };
}

/** `features` are those that the ridge was fitted on. */
export function savedModelOf(
  model: Model,
  dataset: Dataset,
  features: Feature[],
  threshold = 1 / 2,
): SavedModel {
  const { ridge, trees, outcome } = model;
  return {
    format: FORMAT,
    version: VERSION,
    target: outcome.name,
    inputs: dataset.inputs.map(({ name, type }) => ({ name, type })),
    reading: dataset.savedReading(),
    targetScale: ridge.search.target.scale,
    smearing: ridge.smearing,
    features: ridge.fit.basis.inputs.map((j) => features[j]),
    basis: savedBasis(ridge.fit.basis),
    coefficients: Array.from(ridge.coefficients.data),
    ...(trees && { trees: savedTrees(trees.fit.model, trees.problem.target) }),
    ...savedCombination(model, threshold),
  };
}
