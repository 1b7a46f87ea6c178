// A saved model's predictions for the test side of some columns, by the same steps as in the analysis.
import type { DataColumn } from '../../table/dataset';
import { featureSources } from '../../encoding/encode-rows';
import { type Matrix, matrixOf, rowOf } from '../../numeric/matrix';
import { times } from '../../numeric/products';
import { indexOfMinimum } from '../../numeric/summary';
import { applyBlend } from '../blend';
import { predictRange } from '../ridge/all-rows';
import { termCount } from '../ridge/bases';
import { asIndicators, inTargetUnits } from '../ridge/target';
import { applyStack } from '../stacking';
import { treeScores } from '../trees/fit';
import { fromTreeScores } from '../trees/target';
import { typedBasis, typedMatrix, typedTrees } from './convert';
import type { SavedModel } from './schema';

export interface ModelOutput {
  /** In the target's units. Of classes, only two numbers have an expected value. */
  values: Float64Array | null;
  classes: { names: string[]; probabilities: Matrix; predicted: Int32Array } | null;
}

function ridgeScores(
  model: SavedModel,
  columns: DataColumn[],
  rows: number,
): { scores: Matrix; variance: Float64Array | null } {
  const basis = typedBasis(model.basis);
  const terms = termCount(basis);
  const cols = model.coefficients.length / terms;
  const root = model.blend?.varianceRoot;
  const variance = root ? { root: typedMatrix(root), out: new Float64Array(rows) } : null;
  const out = new Float64Array(rows * cols);
  predictRange.run({
    basis,
    sources: featureSources(model.features, columns, 'test'),
    coefficients: typedMatrix({ rows: terms, cols, data: model.coefficients }),
    range: { start: 0, end: rows },
    out,
    variance,
  });
  const data = cols > 1 ? out : out.map((value) => inTargetUnits(value, model.targetScale, model.smearing));
  return { scores: { rows, cols, data }, variance: variance?.out ?? null };
}

/** qₖrₖ/Σqr */
function underPriors(chances: Matrix, ratios: number[]): Matrix {
  const { rows, cols, data } = chances;
  const totals = times(chances, ratios);
  return matrixOf(rows, cols, (i, k) => (data[i * cols + k] * ratios[k]) / totals[i]);
}

function classify(
  { names, values, decision, stack, priorRatios }: NonNullable<SavedModel['classes']>,
  ridge: Matrix,
  trees: Matrix | null,
): NonNullable<ModelOutput['classes']> {
  const smooth = ridge.cols === 1 ? asIndicators(ridge.data, values ?? [0, 1]) : ridge;
  const stacked = applyStack(stack, trees ? [smooth, trees] : [smooth]);
  const probabilities = priorRatios ? underPriors(stacked, priorRatios) : stacked;
  const predicted = new Int32Array(ridge.rows).map((_, i) => {
    const row = rowOf(probabilities, i);
    if (!decision) return indexOfMinimum(row.map((chance) => -chance));
    return row[decision.positive] >= decision.threshold ? decision.positive : 1 - decision.positive;
  });
  return { names, probabilities, predicted };
}

export function predictWith(model: SavedModel, columns: DataColumn[], rows: number): ModelOutput {
  const { scores, variance } = ridgeScores(model, columns, rows);
  const trees = model.trees
    ? fromTreeScores(treeScores(typedTrees(model.trees), columns, rows), model.trees)
    : null;
  if (model.classes) {
    const { values } = model.classes;
    const classes = classify(model.classes, scores, trees);
    return { values: values && times(classes.probabilities, values), classes };
  }
  const members = { ridge: scores.data, trees: trees?.data ?? null, variance };
  return { values: model.blend ? applyBlend(model.blend, members) : scores.data, classes: null };
}

/** The same classifier for rows whose class priors are `ratios` times those of the training rows. */
export function withPriorRatios(saved: SavedModel, ratios: number[]): SavedModel {
  return saved.classes ? { ...saved, classes: { ...saved.classes, priorRatios: ratios } } : saved;
}
