// What --details adds: the other metrics, and the papers' quantities, each with what it is for.
import type { CriterionChoice } from '../core/learners/ridge/result';
import { formatCount, formatPercent, listWords, plural, quoteColumn } from '../core/format';
import { METRIC_BY_ID } from '../core/metrics/catalog';
import type { Criterion } from '../core/options';
import type { Report } from '../core/report/report';
import {
  BOUND_TERMS,
  CRITERION_TERMS,
  modelName,
  relationSummary,
  type Term,
  THEORY_TERMS,
  upperName,
} from '../core/report/terms';
import { figure, metricCell } from './text-cells';
import { evaluationTables } from './text-evaluations';
import { bullet, grid, paragraph, section } from './text-layout';

const DRIVERS_SHOWN = 3;

const explained = ({ name, purpose }: Term, value: string): string[] =>
  value === '' ? [] : bullet(`${name} = ${value}. ${purpose}.`);

export function everyMetricSections({ evaluations }: Report): string[][] {
  return [...new Set(evaluations.map(({ model }) => model))].map((model) =>
    section(
      `Every metric for ${modelName(model)}`,
      evaluationTables(
        evaluations.filter((each) => each.model === model),
        true,
      ),
    ),
  );
}

export function causesSection({ error, classes, relation }: Report): string[] {
  const drivers = (classes?.drivers ?? error?.drivers ?? [])
    .filter(({ share }) => share > 0)
    .slice(0, DRIVERS_SHOWN)
    .map(({ column, share }) => `${quoteColumn(column)} (${formatPercent(share)})`);
  const lastBlock = classes ? null : error?.lastBlock;
  return section('Causes', [
    ...paragraph(drivers.length > 0 && `Shares of the forecast rise in error: ${listWords(drivers)}.`),
    ...paragraph(relation && relationSummary(relation, classes ? 'error rate' : 'MSE')),
    ...paragraph(
      lastBlock &&
        `RMSE of the latest training rows, predicted from the earlier ones: ${figure(Math.sqrt(lastBlock.mse))}.`,
    ),
  ]);
}

export function backtestSection({ plan }: Report): string[] {
  if (!plan?.backtest) return [];
  const { column, blocks, metric } = plan.backtest;
  const rows = blocks.map(({ label, rows: count, forecast, observed }) => [
    label,
    formatCount(count),
    metricCell(metric, forecast),
    metricCell(metric, observed),
  ]);
  return section(
    `Backtest of ${METRIC_BY_ID[metric].name} on the training rows, by ${quoteColumn(column)}`,
    grid(['block', 'rows', 'forecast', 'observed'], rows, [1, 2, 3]),
  );
}

function choiceRow({ criterion, ridge, flattening, onEdge }: CriterionChoice, used: Criterion): string[] {
  const { name, purpose } = CRITERION_TERMS[criterion];
  return [
    `${criterion === used ? '>' : ' '} ${name}`,
    `${figure(ridge)}${onEdge ? '*' : ''}`,
    figure(flattening),
    purpose,
  ];
}

export function modelSection({ model }: Report): string[] {
  if (!model) return [];
  if (model.status !== 'ok') return section('Our model', paragraph(model.reason));
  const { members, choices } = model;
  const shares = members.map(({ name, share }) => `${name} ${formatPercent(share)}`);
  return section('Our model', [
    ...paragraph(members.length > 1 && `The blend: ${listWords(shares)}.`),
    ...paragraph(
      `The ridge: ${model.description}, ${plural(model.terms, 'term')}, with the penalty λ = ${figure(model.ridge)} ` +
        `and the weights raised to the power γ = ${figure(model.flattening)}.`,
    ),
    ...grid(
      ['  criterion', 'λ', 'γ', ''],
      choices.map((choice) => choiceRow(choice, model.criterion)),
      [1, 2],
    ),
    ...paragraph(
      `> is in use${choices.some(({ onEdge }) => onEdge) ? ', and * is at the edge of the search' : ''}.`,
    ),
    ...[...new Set(choices.map(({ ridge, reason }) => ridge === null && reason))].flatMap(paragraph),
  ]);
}

export function weightsSection({ weights, data, retraining }: Report): string[] {
  if (weights.status === 'failed' || weights.status === 'unavailable')
    return section('Weights', paragraph(weights.reason));
  const { paretoK, paretoLimit } = weights;
  return section(`Weights: ${weights.method}${weights.tuning ? ` (${weights.tuning})` : ''}`, [
    ...explained(
      THEORY_TERMS.effectiveRows,
      `${formatCount(weights.effectiveRows)} of ${formatCount(data.train.rows)}`,
    ),
    ...explained(
      THEORY_TERMS.paretoK,
      paretoK === null ? '' : `${paretoK.toFixed(2)} (limit ${paretoLimit.toFixed(2)})`,
    ),
    ...paragraph(`The largest weight is ${figure(weights.largest)}.`),
    ...paragraph(
      retraining &&
        `Share of our model's test loss that refitting with them saves: ${formatPercent(retraining.gain)} (90% interval ${formatPercent(retraining.low)} to ${formatPercent(retraining.high)}).`,
    ),
    ...paragraph(weights.reason),
  ]);
}

export function theoremSection({ bound, classes, relation }: Report): string[] {
  const withError = (value?: number | null, error?: number): string =>
    figure(value) && `${figure(value)}${error === undefined ? '' : ` ± ${figure(error)}`}`;
  return section('Generalization errors (Yamazaki et al., Theorem 2)', [
    ...explained(THEORY_TERMS.g0, withError(bound?.g0, bound?.g0Error)),
    ...explained(THEORY_TERMS.g1, withError(bound?.g1, bound?.g1Error)),
    ...explained(THEORY_TERMS.m, figure(classes?.bound?.m ?? bound?.m)),
    ...explained(THEORY_TERMS.g1Upper, figure(bound?.g1Upper)),
    ...explained(THEORY_TERMS.d1, figure(classes?.bound?.d1 ?? relation?.d1)),
    ...explained(THEORY_TERMS.d2, figure(classes?.bound?.d2 ?? relation?.d2)),
    ...paragraph(bound?.theoremNote),
  ]);
}

export function boundsSection({ bound, classes }: Report): string[] {
  const found = classes ? classes.bound : bound && { ...bound, upper: bound.mseUpper };
  if (!found) return [];
  const names = Object.keys(BOUND_TERMS) as (keyof typeof BOUND_TERMS)[];
  return section(`${THEORY_TERMS.bounds.name}, in ${classes ? 'error rate' : 'MSE'}`, [
    ...paragraph(`${THEORY_TERMS.bounds.purpose}.`),
    ...names.flatMap((name) => explained(BOUND_TERMS[name], figure(found.bounds[name]))),
    ...paragraph(found.upper !== null && `${upperName(found)}: ${figure(found.upper)}.`),
    ...paragraph(found.reason),
  ]);
}

export function curveSection({ learningCurve }: Report): string[] {
  if (!learningCurve) return [];
  const { learningCurve: term, g0, g1, g1Upper } = THEORY_TERMS;
  const rows = learningCurve.points.map((point) => [
    formatCount(point.n),
    ...[point.g0, point.g1, point.bound].map(figure),
  ]);
  return section(term.name, [
    ...paragraph(`${term.purpose}.`),
    ...grid(['rows', g0.name, g1.name, g1Upper.name], rows, [0, 1, 2, 3]),
    ...paragraph(learningCurve.advice || learningCurve.reason),
  ]);
}
