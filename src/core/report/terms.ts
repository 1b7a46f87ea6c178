// The names and one-line explanations that the terminal, the panel and the editor share.
import type { RelationReport } from '../checks/relation/result';
import type { BoundReport, Comparison, Evaluation, Slice } from '../forecast/result';
import { formatNumber, formatPercent, listWords, quoteColumn } from '../format';
import type { BasisName, Criterion, MetricId } from '../options';
import type { PartialReport } from './report';

export interface Term {
  name: string;
  /** What it is for. */
  purpose: string;
}

export const DETAILS_TITLE = 'Theory and diagnostics';

export const BASIS_NAMES: Record<BasisName, string> = {
  linear: 'Linear',
  quadratic: 'Quadratic',
  spline: 'Spline',
  gaussian: 'Gaussian',
};

export const CRITERION_TERMS: Record<Criterion, Term> = {
  auto: { name: 'Automatic', purpose: 'Weighted validation, with the fit’s variance at the test rows' },
  jtest: { name: 'Ĵ_test', purpose: 'Estimates the error at these very test rows, with no weights' },
  iwsc: { name: 'IWSC', purpose: 'Stochastic complexity, weighted toward the test rows' },
  sc: { name: 'SC', purpose: 'Stochastic complexity: how well the model explains the training rows' },
  iwcv: { name: 'IWCV', purpose: 'Held-out error, weighted toward the test rows' },
  iwaic: { name: 'IWAIC', purpose: 'Weighted training error, plus a penalty for fitting it' },
  iwsic: { name: 'IWSIC', purpose: 'Ĵ_test for a basis that may miss the truth' },
  loo: { name: 'LOO', purpose: 'Ordinary held-out error, which ignores the shift' },
};

export const BOUND_TERMS: Record<keyof BoundReport['bounds'], Term> = {
  chiSquare: { name: 'χ² bound', purpose: 'The worst that weights of this spread could do' },
  worstShare: { name: 'Worst share', purpose: 'All the weight on the worst 1/M of the training rows' },
  largestWeight: { name: 'Largest weight', purpose: 'M times the training loss' },
};

export const THEORY_TERMS = {
  g0: {
    name: 'G⁰',
    purpose: 'How far the ridge’s predictions are from the truth on training inputs, in nats',
  },
  g1: { name: 'G¹', purpose: 'The same on the test inputs' },
  m: { name: 'M', purpose: 'How many times denser the test rows are than the training rows, where most so' },
  g1Upper: { name: 'M·G⁰', purpose: 'Theorem 2’s limit on G¹, with many rows and an unchanged relation' },
  d1: { name: 'D₁', purpose: 'What a changed relation adds to G¹' },
  d2: { name: 'D₂', purpose: '1 if the relation has changed, and otherwise 0' },
  paretoK: { name: 'Pareto k̂', purpose: 'How heavy the weights’ tail is; above its limit a few rows rule' },
  effectiveRows: {
    name: 'Effective rows',
    purpose: 'How many equally weighted rows the weighted ones are worth',
  },
  bounds: {
    name: 'Bounds',
    purpose: 'Limits on the expected test loss, if the weights are right and the relation holds',
  },
  learningCurve: { name: 'Learning curve', purpose: 'Whether more training rows would help the ridge' },
} satisfies Record<string, Term>;

export const STANDING_NAMES: Record<Comparison['models'][number]['standing'], string> = {
  best: 'best',
  'cannot-tell': 'cannot tell from the best',
  worse: 'worse',
};

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Every figure says whose it is. `model` is as in `evaluations`. */
export function modelName(model: string): string {
  if (model === 'ours') return 'our model';
  return model === 'baseline' ? 'a plain linear model' : `your model (${quoteColumn(model)})`;
}

export const sliceName = ({ value }: Pick<Slice, 'value'>): string => value || '(empty)';

/** The leading model's evaluation, in the leading metric unless another is named. */
export function leadOf(
  { lead, evaluations }: Pick<PartialReport, 'lead' | 'evaluations'>,
  metric: MetricId | undefined = lead?.metric,
): Evaluation | undefined {
  return evaluations?.find((one) => one.model === lead?.model && one.metric === metric);
}

/** What `mseUpper`, or the error rate's `upper`, is: a bound only where one of the three sets it. */
export function upperName({ upperFrom }: { upperFrom?: BoundReport['upperFrom'] }): string {
  return upperFrom === 'interval'
    ? 'Top of the interval if unchanged'
    : 'Tightest bound, with a margin for sampling';
}

/** Below this share of the labelled rows, a test that finds nothing speaks only for those that it could compare. */
const MOST_TESTED = 0.8;

/** What the labels show of `subject`, the relation. It claims no absence that was not tested. */
export function relationFinding(
  { changed, changedIn, openIn, testedShare }: RelationReport,
  subject: string,
): string {
  if (changed)
    return `The ${subject} has changed${changedIn.length > 0 ? `, clearly so in ${listWords(changedIn)}` : ''}`;
  if (openIn.length > 0)
    return `The labels cannot tell whether the ${subject} has changed in ${listWords(openIn)}`;
  return testedShare < MOST_TESTED
    ? `Only ${formatPercent(testedShare)} of the labelled rows can be compared with training rows, and those show no change in the ${subject}`
    : `The labels show no change in the ${subject}`;
}

/** `loss` names what was divided: "MSE" or "error rate". */
export function relationSummary(relation: RelationReport, loss: string): string | undefined {
  const { fromInputs, fromRelation, changed, reason } = relation;
  if (fromInputs === null || fromRelation === null) return reason;
  const signed = (change: number): string => `${change > 0 ? '+' : ''}${formatNumber(change)}`;
  const parts = ` The inputs move the ${loss} by ${signed(fromInputs)}, and the relation by ${signed(fromRelation)}.`;
  return `${relationFinding(relation, 'relation between inputs and target')}.${changed ? parts : ''}`;
}
