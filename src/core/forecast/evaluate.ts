// One model's forecasts and the test labels, as evaluations.
import { Z_90 } from '../numeric/distributions';
import { indicesBetween, pick } from '../numeric/buffers';
import { whyUndefined } from '../metrics/undefined';
import { combine, type LabelEvidence } from './labels/combine';
import { badWay, type MetricForecast, type ModelForecast, type RowTerms } from './forecast';
import { type Draw, drawWeights, isRepresentative } from './labels/label-draw';
import { labelledRows, positionsAmong } from './labels/labelled-rows';
import { type TrainingLosses, trainingLosses } from './largest-errors';
import { type Allowance, limitToPlanFor } from './range/plan';
import type { Doubt, Evaluation, Interval, Timeline } from './result';
import {
  hasScore,
  type KnownRows,
  type LabelledRows,
  knownRows,
  measureKnown,
  pickKnown,
  type ScoredModel,
  type Study,
} from './scored-model';

/** What the test labels say of one model. */
export interface Labels {
  /** Every labelled row that it scores. */
  known: KnownRows;
  labelled: LabelledRows;
  weights: Float64Array;
  representative: boolean;
  /** For each of the model's metrics. */
  terms: RowTerms[];
}

/** An interval's half-width is held to this on the working scale, so that its exponential stays finite. */
const WIDEST = 20;

export function labelsFor(
  study: Study,
  forecast: ModelForecast,
  testLabels: Float64Array,
  draw: Draw | null,
): Labels | null {
  const known = knownRows(testLabels, forecast.model.scores.test, study.sampleWeights?.test);
  if (known.rows.length === 0) return null;
  const labelled = labelledRows(study, forecast, known);
  const drawn = draw?.order.length === forecast.scored.test.rows.length ? drawWeights(draw, labelled) : null;
  return {
    known,
    labelled,
    weights: drawn ?? labelled.labels.map(() => 1),
    representative: drawn !== null || isRepresentative(forecast, labelled, known.rows.length),
    terms:
      known.rows.length < forecast.testRows ? forecast.metrics.map(({ termsOf }) => termsOf(labelled)) : [],
  };
}

function intervalOf({ metric, centre, sd, badSd, toMetric }: MetricForecast): Interval {
  const [below, above] = (badWay({ metric, centre }) > 0 ? [sd, badSd] : [badSd, sd]).map((side) =>
    Math.min(WIDEST, Z_90 * side),
  );
  const ends = [centre - below, centre + above].map(toMetric);
  return { estimate: toMetric(centre), low: Math.min(...ends), high: Math.max(...ends) };
}

/** Some of the test rows: how many, those with labels, and the latter's positions in `Labels.labelled`. */
interface Scope {
  rows: number;
  known: KnownRows;
  positions: Uint32Array;
}

function withLabels(
  model: ScoredModel,
  [forecast, terms]: [MetricForecast, RowTerms | undefined],
  labels: Labels,
  { rows, known, positions }: Scope,
  { change }: Allowance,
): Pick<Evaluation, 'observed' | 'combined'> {
  const value = measureKnown(forecast.metric, model, known);
  const observed = value === null ? null : { value, rows: known.rows.length };
  if (!terms || known.rows.length === rows)
    return { observed, combined: value === null ? null : { estimate: value, low: value, high: value } };
  if (positions.length === 0 || Number.isNaN(forecast.centre)) return { observed, combined: null };
  const sampled = labels.labelled.inputs?.scored.rows ?? Infinity;
  const places = positions.map((k) => labels.labelled.places[k]).filter((place) => place < sampled);
  const evidence: LabelEvidence = {
    actual: pick(terms.actual, positions),
    expected: pick(terms.expected, positions),
    variance: pick(terms.variance, positions),
    weights: pick(labels.weights, positions),
    share: known.rows.length / rows,
    unlabelled: rows - known.rows.length,
    observed: value,
    centreOnLabelled: forecast.centreOn(places),
    representative: labels.representative,
  };
  return { observed, combined: combine(forecast, evidence, change) };
}

export interface Evidence {
  labels: Labels | null;
  allowance: Allowance;
  doubts: Doubt[];
}

/** One model, from its forecast to its evaluations. */
export interface Evaluated<Forecast extends ModelForecast = ModelForecast> {
  forecast: Forecast;
  training: TrainingLosses;
  evidence: Evidence;
  evaluations: Evaluation[];
}

export function evaluated(study: Study, forecast: ModelForecast, evidence: Evidence): Evaluated {
  const training = trainingLosses(study, forecast);
  return { forecast, training, evidence, evaluations: evaluate(forecast, training, evidence) };
}

/** A metric that the test rows do not define has no forecast either. */
export function evaluate(
  { model, metrics, testRows }: ModelForecast,
  training: KnownRows,
  { labels, allowance, doubts }: Evidence,
): Evaluation[] {
  return metrics.map((forecast, k) => {
    const found = labels
      ? withLabels(
          model,
          [forecast, labels.terms.at(k)],
          labels,
          { rows: testRows, known: labels.known, positions: indicesBetween(0, labels.weights.length) },
          allowance,
        )
      : { observed: null, combined: null };
    const isLabelled = labels?.known.rows.length === testRows;
    const isDefined = !Number.isNaN(forecast.centre) && !(isLabelled && !found.observed);
    return {
      model: model.name,
      metric: forecast.metric.id,
      train: measureKnown(forecast.metric, model, training),
      forecast: isDefined
        ? {
            ...intervalOf(forecast),
            planFor: limitToPlanFor(forecast, allowance),
            reliable: doubts.length === 0,
            ...(doubts.length > 0 && { reason: doubts[0].reason }),
          }
        : withheldForecast(whyUndefined(forecast.metric, testRows)),
      ...found,
    };
  });
}

export function withheldForecast(reason: string): Evaluation['forecast'] {
  return { estimate: null, low: null, high: null, planFor: null, reliable: false, reason };
}

type WindowErrors = Pick<Timeline['windows'][number], 'forecast' | 'observed' | 'metrics'>;

/** The same for the test rows of one window in time. */
export function evaluateWindow(
  { model, scored, metrics }: ModelForecast,
  { labels, allowance }: Evidence,
  testRows: Uint32Array,
): WindowErrors {
  const among = new Set(testRows);
  const places = positionsAmong(scored.test.rows, among);
  if (places.length === 0) return { forecast: null, observed: null, metrics: [] };
  const own = labels && positionsAmong(labels.known.rows, among);
  const scope =
    labels && own?.length
      ? {
          rows: testRows.filter((row) => hasScore(model.scores.test, row)).length,
          known: pickKnown(labels.known, own),
          positions: positionsAmong(labels.labelled.rows, among),
        }
      : null;
  const all = metrics.map((whole, k) => {
    const forecast = { ...whole, centre: whole.centreOn(places) };
    const found =
      labels && scope && withLabels(model, [forecast, labels.terms.at(k)], labels, scope, allowance);
    const [observed, combined] = [found?.observed?.value ?? null, found?.combined?.estimate ?? null];
    return { metric: whole.metric.id, forecast: whole.toMetric(forecast.centre), observed, combined };
  });
  const asLoss = (value: number | null): number | null =>
    value === null || scored.task === 'regression' ? value : 1 - value;
  return {
    forecast: asLoss(all[0].forecast),
    observed: asLoss(all[0].observed),
    metrics: all.filter(({ forecast }) => Number.isFinite(forecast)),
  };
}
