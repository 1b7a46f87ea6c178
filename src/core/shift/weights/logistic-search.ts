// Chooses the terms of a logistic classifier that tells test rows from training rows. Most shifts lie in a
// few columns, and every idle term adds noise to the weights, so terms enter one at a time on evidence.
import { fitLogisticRegression, type LogisticFit } from '../../learners/logistic-regression';
import { tabulate } from '../../numeric/buffers';
import { penalisedCholesky, solveCholesky } from '../../numeric/decompose';
import { type Matrix, matrixOf, rowOf } from '../../numeric/matrix';
import { gram, squareEntries, transposeTimes } from '../../numeric/products';
import { dot, mean } from '../../numeric/summary';
import {
  featuresOf,
  productsOf,
  type RankedRows,
  type Term,
  termDerivatives,
  termDesign,
  termsOf,
} from './logistic-terms';

export interface Classification extends RankedRows {
  /** 1 for a test row, 0 for a training row. */
  isTest: Float64Array;
  /** How many different values each feature has, up to a few dozen. */
  levels: number[];
  /** For each feature, how many rows count for one. Its gains in likelihood are divided by that. */
  designEffects: Float64Array;
  /** How many features there were before any screening. */
  searched: number;
}

export interface TermFit extends LogisticFit {
  terms: Term[];
  penalties: Float64Array;
}

/** A prior sd of about 6 on each coefficient: no say in an ordinary fit, but finite where the files separate. */
const PENALTY = 0.03;
const MOST_TERMS = 20;
const SHORTLIST = 3;

export function fitTerms(
  problem: Classification,
  terms: Term[],
  start?: ArrayLike<number>,
  penalties?: Float64Array,
): TermFit {
  penalties ??= tabulate(terms.length + 1, (k) => (k === 0 ? 0 : PENALTY));
  const design = termDesign(problem, terms);
  return { terms, penalties, ...fitLogisticRegression({ design, y: problem.isTest, penalties }, start) };
}

/** The indices of the largest positive strengths, largest first. */
function topOf(strengths: Float64Array, count: number): number[] {
  const best: number[] = [];
  strengths.forEach((strength, i) => {
    if (!(strength > 0) || (best.length === count && strength <= strengths[best[count - 1]])) return;
    best.push(i);
    best.sort((a, b) => strengths[b] - strengths[a]).splice(count);
  });
  return best;
}

/** A cheap look at every feature and pair: how strongly the residuals follow its rank, square or product. */
function promisingTerms(problem: Classification, residuals: Float64Array, norms: RankNorms): Term[] {
  const { cols } = problem.ranks;
  const effects = problem.designEffects;
  const slopes = transposeTimes(problem.ranks, residuals).map(
    (sum, j) => sum ** 2 / norms.linear[j] / effects[j],
  );
  const pairs = gram(problem.ranks, residuals).data.map(
    (sum, at) =>
      sum ** 2 / norms.products.data[at] / Math.min(effects[Math.floor(at / cols)], effects[at % cols]),
  );
  const alone = slopes.map((slope, j) => slope + (problem.levels[j] > 2 ? 2 * pairs[j * (cols + 1)] : 0));
  const distinct = pairs.map((strength, at) => (Math.floor(at / cols) < at % cols ? strength : 0));
  return [
    ...topOf(alone, SHORTLIST).flatMap((j) => termsOf(j, problem.levels[j])),
    ...topOf(distinct, 2).flatMap((at) => productsOf(Math.floor(at / cols), at % cols)),
  ];
}

interface RankNorms {
  linear: Float64Array;
  products: Matrix;
}

function rankNorms(ranks: Matrix): RankNorms {
  const squares = squareEntries({ ...ranks, data: ranks.data.slice() });
  const products = gram(squares);
  return {
    linear: transposeTimes(squares, new Float64Array(ranks.rows).fill(1)).map((sum) => sum + 1),
    products: { ...products, data: products.data.map((sum) => sum + 1) },
  };
}

/** Rao's score statistic for adding each candidate to the fit: about twice the gain in log likelihood. */
function scoreStatistics(problem: Classification, fit: TermFit, candidates: Term[]): number[] {
  const { gradient, hessian } = termDerivatives(problem, [...fit.terms, ...candidates], fit);
  const size = fit.coefficients.length;
  const lower = penalisedCholesky(
    matrixOf(size, size, (i, j) => hessian.data[i * hessian.cols + j]),
    fit.penalties,
  );
  return candidates.map((_, k) => {
    const row = rowOf(hessian, size + k);
    const projection = solveCholesky(lower, row.subarray(0, size));
    const slope = gradient[size + k] - dot(projection, gradient);
    return slope ** 2 / (Math.max(0, row[size + k] - dot(projection, row)) + PENALTY);
  });
}

/** The gain in log likelihood that the best of many idle terms would seldom reach. Plainer terms need less. */
function evidenceNeeded(term: Term, features: number): number {
  const isPair = term.shape === 'product' && term.partner !== term.feature;
  const alternatives = (term.shape === 'linear' ? 2 : 8) + (isPair ? 2 * features : 0);
  return Math.log(features * alternatives) + 2;
}

function withBestTerm(problem: Classification, fit: TermFit, norms: RankNorms): TermFit | null {
  const candidates = promisingTerms(problem, fit.residuals, norms);
  const needed = candidates.map((term) => evidenceNeeded(term, problem.searched));
  const effects = candidates.map((term) =>
    Math.min(...featuresOf(term).map((j) => problem.designEffects[j])),
  );
  // The score statistic is rough, so near misses count, and the first terms are settled by fitting several.
  const promise = scoreStatistics(problem, fit, candidates).map(
    (value, k) => value / 2 / effects[k] - needed[k] + 1,
  );
  let best: { fit: TermFit; margin: number } | null = null;
  for (const k of topOf(Float64Array.from(promise), fit.terms.length < 4 ? SHORTLIST : 1)) {
    const tried = fitTerms(problem, [...fit.terms, candidates[k]], fit.coefficients);
    const margin = (fit.loss - tried.loss) / effects[k] - needed[k];
    if (margin > (best?.margin ?? 0)) best = { fit: tried, margin };
  }
  return best?.fit ?? null;
}

export function selectTerms(problem: Classification): TermFit {
  const share = mean(problem.isTest);
  let fit = fitTerms(problem, [], [Math.log(share / (1 - share))]);
  const norms = rankNorms(problem.ranks);
  while (fit.terms.length < MOST_TERMS) {
    const larger = withBestTerm(problem, fit, norms);
    if (!larger) break;
    fit = larger;
  }
  return fit;
}
