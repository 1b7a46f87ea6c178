// One model's forecasts and the test labels, as evaluations.
import { whyUndefined } from '../metrics/undefined';
import type { MetricId } from '../options';
import { combine, driftAfter, exactly, type LabelEvidence } from './labels/combine';
import type { MetricForecast, ModelForecast, RowTerms } from './forecast';
import { type Draw, drawWeights, isRepresentative } from './labels/label-draw';
import { labelledRows } from './labels/labelled-rows';
import { type TrainingLosses, trainingLosses } from './largest-errors';
import type { Mixture } from './range/mixture';
import { forecastRange } from './range/range';
import type { Doubt, Evaluation } from './result';
import { type KnownRows, type LabelledRows, knownRows, measureKnown, type Study } from './scored-model';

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

function labelEvidence(
  { model, testRows }: ModelForecast,
  forecast: MetricForecast,
  terms: RowTerms,
  { known, labelled, weights, representative }: Labels,
): LabelEvidence {
  const sampled = labelled.inputs?.scored.rows ?? Infinity;
  return {
    ...terms,
    weights,
    representative,
    share: known.rows.length / testRows,
    unlabelled: testRows - known.rows.length,
    observed: measureKnown(forecast.metric, model, known),
    centreOnLabelled: forecast.centreOn(labelled.places.filter((place) => place < sampled)),
  };
}

function withLabels(
  whole: ModelForecast,
  forecast: MetricForecast,
  terms: RowTerms | undefined,
  labels: Labels,
  drift: Mixture,
): Pick<Evaluation, 'observed' | 'combined'> {
  const evidence = terms && !Number.isNaN(forecast.centre) && labelEvidence(whole, forecast, terms, labels);
  const value = evidence ? evidence.observed : measureKnown(forecast.metric, whole.model, labels.known);
  const observed = value === null ? null : { value, rows: labels.known.rows.length };
  if (!terms) return { observed, combined: exactly(value) };
  return { observed, combined: evidence ? combine(forecast, evidence, drift) : null };
}

export interface Evidence {
  labels: Labels | null;
  drift: Mixture;
  /** The drift's parts, at their chances once all the rows' labels are seen. */
  driftAfterLabels?: Mixture;
  doubts: Doubt[];
}

/** One model, from its forecast to its evaluations. */
export interface Evaluated<Forecast extends ModelForecast = ModelForecast> {
  forecast: Forecast;
  training: TrainingLosses;
  evidence: Evidence;
  evaluations: Evaluation[];
}

/** No option adds or removes these, so no figure depends on which others were asked for. */
const WITNESSES: MetricId[] = ['mse', 'bias', 'accuracy', 'balanced-accuracy', 'log-loss'];

function driftGiven(whole: ModelForecast, { labels, drift }: Evidence): Mixture {
  if (!labels?.terms.length) return drift;
  return driftAfter(
    drift,
    whole.metrics.flatMap((forecast, k): [MetricForecast, LabelEvidence][] =>
      WITNESSES.includes(forecast.metric.id)
        ? [[forecast, labelEvidence(whole, forecast, labels.terms[k], labels)]]
        : [],
    ),
  );
}

export function evaluated(study: Study, forecast: ModelForecast, given: Evidence): Evaluated {
  const evidence = { ...given, driftAfterLabels: driftGiven(forecast, given) };
  const training = trainingLosses(study, forecast);
  return { forecast, training, evidence, evaluations: evaluate(forecast, training, evidence) };
}

/** A metric that the test rows do not define has no forecast either. */
export function evaluate(
  whole: ModelForecast,
  training: KnownRows,
  { labels, drift, driftAfterLabels = drift, doubts }: Evidence,
): Evaluation[] {
  const { model, metrics, testRows } = whole;
  return metrics.map((forecast, k) => {
    const found = labels
      ? withLabels(whole, forecast, labels.terms.at(k), labels, driftAfterLabels)
      : { observed: null, combined: null };
    const isLabelled = labels?.known.rows.length === testRows;
    const isDefined = !Number.isNaN(forecast.centre) && !(isLabelled && !found.observed);
    return {
      model: model.name,
      metric: forecast.metric.id,
      train: measureKnown(forecast.metric, model, training),
      forecast: isDefined
        ? {
            ...forecastRange(forecast, drift),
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
