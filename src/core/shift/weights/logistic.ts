import type { Folds } from '../../table/folds/folds';
import { type RankScale, rankScalesOf, toRanks } from '../../encoding/ranks';
import { tabulate } from '../../numeric/buffers';
import { columnOf, type Matrix, pickColumns, stackRows } from '../../numeric/matrix';
import { type PerSide, perSide } from '../../sides';
import { contrastEffect, designEffectOf, intraclassCorrelation, unitSizes } from './design-effect';
import { withDiffuseShift } from './logistic-dense';
import { isWide, screenForShift } from './logistic-screening';
import { selectTerms } from './logistic-search';
import { featuresOf, type Term, termDesign } from './logistic-terms';

/** The log odds that a row is a test row, which is the log ratio of the densities up to a constant. */
export interface LogisticModel {
  /** The encoded inputs that it reads; the terms and scales are numbered by place in this list. */
  features: number[];
  scales: RankScale[];
  terms: Term[];
  coefficients: Float64Array;
  penalties: Float64Array;
  /** How many terms entered on their own evidence; any others share one ridge penalty. */
  chosenTerms: number;
}

/** For each feature, how many rows count for one in telling the files apart. */
function designEffects(x: PerSide<Matrix>, units: PerSide<Folds> | null): Float64Array {
  if (!units) return new Float64Array(x.train.cols).fill(1);
  const [sizes, rows] = [unitSizes(units), perSide((side) => x[side].rows)];
  return tabulate(x.train.cols, (j) => {
    const correlation = intraclassCorrelation(
      perSide((side) => columnOf(x[side], j)),
      units,
    );
    return contrastEffect(designEffectOf(correlation, sizes), rows);
  });
}

/** `units` are given where the rows are not independent. */
export function fitLogistic(all: PerSide<Matrix>, units: PerSide<Folds> | null = null): LogisticModel {
  const screened = screenForShift(all);
  const x = isWide(all.train) ? perSide((side) => pickColumns(all[side], screened.features)) : all;
  const values = stackRows(x.train, x.test);
  const scales = rankScalesOf(values);
  const problem = {
    values,
    ranks: toRanks(values, scales),
    isTest: tabulate(values.rows, (i) => Number(i >= x.train.rows)),
    levels: scales.map(({ knots }) => knots.length),
    designEffects: designEffects(x, units),
    searched: all.train.cols,
  };
  const sparse = selectTerms(problem);
  // Features that only chance brought through the screening would pass for a diffuse shift.
  const diffuse = [...scales.keys()].filter((j) => screened.significance[j] > problem.designEffects[j]);
  const { terms, coefficients, penalties } = withDiffuseShift(problem, sparse, diffuse);
  const features = [...new Set(terms.flatMap(featuresOf))];
  const renumbered = terms.map((term) => ({
    ...term,
    feature: features.indexOf(term.feature),
    ...(term.shape === 'product' && { partner: features.indexOf(term.partner) }),
  }));
  return {
    features: features.map((feature) => screened.features[feature]),
    scales: features.map((feature) => scales[feature]),
    terms: renumbered,
    coefficients,
    penalties,
    chosenTerms: sparse.terms.length,
  };
}

/** `values` holds the model's `features` only. */
export function logisticDesign(model: LogisticModel, values: Matrix): Matrix {
  const usesRanks = model.terms.some((term) => term.of === 'ranks');
  return termDesign({ values, ranks: usesRanks ? toRanks(values, model.scales) : values }, model.terms);
}
