// A model's evaluations on some of the rows, made just as those of all the rows are.
import { pickRows } from '../../numeric/matrix';
import type { MetricId } from '../../options';
import { type PerSide, perSide } from '../../sides';
import { evaluate, type Evaluated, type Evidence, type Labels, withheldForecast } from '../evaluate';
import { isOnLogScale, type MetricForecast, type ModelForecast, onWorkingScale } from '../forecast';
import { exactly } from '../labels/combine';
import { labelledRows } from '../labels/labelled-rows';
import type { Evaluation } from '../result';
import { countScored, type KnownRows, measureKnown, pickKnown, type Study } from '../scored-model';

/** The positions in `all` of those of `some` that it holds. Both ascend. */
function positionsOf(some: Uint32Array, all: Uint32Array): Uint32Array {
  const positions = new Uint32Array(Math.min(some.length, all.length));
  let count = 0;
  for (let k = 0, at = 0; k < some.length && at < all.length; k++) {
    while (at < all.length - 1 && all[at] < some[k]) at++;
    if (all[at] === some[k]) positions[count++] = at;
  }
  return positions.subarray(0, count);
}

/** The labelled rows keep the weights of the draw that they came from. */
function labelsWithin(study: Study, forecast: ModelForecast, known: KnownRows, whole: Labels): Labels {
  const labelled = labelledRows(study, forecast, known);
  const weightOf = new Map(Array.from(whole.labelled.rows, (row, k) => [row, whole.weights[k]]));
  return {
    known,
    labelled,
    weights: Float64Array.from(labelled.rows, (row) => weightOf.get(row) ?? 1),
    representative: whole.representative,
    terms:
      known.rows.length < forecast.testRows ? forecast.metrics.map(({ termsOf }) => termsOf(labelled)) : [],
  };
}

/** What the labels show of all the rows holds for a part too, give or take as much again, until its own labels speak. */
function movedWith(part: MetricForecast, { forecast, evaluations }: Evaluated): MetricForecast {
  const { metric, centre, sd, badSd, centreOn, termsOf } = part;
  const k = forecast.metrics.findIndex((one) => one.metric.id === metric.id);
  const move = onWorkingScale(metric, evaluations[k].combined?.estimate ?? NaN) - forecast.metrics[k].centre;
  if (!Number.isFinite(move)) return part;
  const [factor, offset] = isOnLogScale(metric) ? [Math.exp(move), 0] : [1, move];
  return {
    ...part,
    centre: centre + move,
    sd: Math.hypot(sd, move),
    badSd: Math.hypot(badSd, move),
    centreOn: (places) => centreOn(places) + move,
    termsOf(labelled) {
      const { actual, expected, variance } = termsOf(labelled);
      return {
        actual,
        expected: expected.map((term) => factor * term + offset),
        variance: variance.map((value) => factor ** 2 * value),
      };
    },
  };
}

interface PartSettings {
  only?: MetricId;
  /** A factor on the interval's good side, for a part that was picked for looking bad. */
  stretch?: number;
}

/** `rows` are among each side's rows used, ascending. */
export function evaluatePart(
  study: Study,
  evaluated: Evaluated,
  rows: PerSide<Uint32Array>,
  { only, stretch = 1 }: PartSettings = {},
): Evaluation[] {
  const { forecast: whole, training, evidence } = evaluated;
  const { model, scored } = whole;
  const places = perSide((side) => positionsOf(rows[side], scored[side].rows));
  const testRows = countScored(pickRows(model.scores.test, rows.test));
  const trained = pickKnown(training, positionsOf(rows.train, training.rows));
  const known =
    evidence.labels && pickKnown(evidence.labels.known, positionsOf(rows.test, evidence.labels.known.rows));
  if (places.test.length === 0) {
    const metrics = whole.metrics.map(({ metric }) => metric).filter(({ id }) => id === (only ?? id));
    return metrics.map((metric) => {
      const value = known && measureKnown(metric, model, known);
      const observed = known && value !== null ? { value, rows: known.rows.length } : null;
      return {
        model: model.name,
        metric: metric.id,
        train: measureKnown(metric, model, trained),
        forecast: withheldForecast('None of these rows is among those that the forecast is made from.'),
        observed,
        combined: observed?.rows === testRows ? exactly(observed.value) : null,
      };
    });
  }
  const part = whole.within({ places, testRows }, only);
  const forecast = { ...part, metrics: part.metrics.map((one) => ({ ...one, sd: stretch * one.sd })) };
  const evaluatedAs = (own: ModelForecast, { labels }: Pick<Evidence, 'labels'>): Evaluation[] =>
    evaluate(own, trained, {
      ...evidence,
      labels: labels && known?.rows.length ? labelsWithin(study, own, known, labels) : null,
    });
  if (!evidence.labels || known?.rows.length === testRows) return evaluatedAs(forecast, evidence);
  const moved = evaluatedAs(
    { ...part, metrics: part.metrics.map((one) => movedWith(one, evaluated)) },
    evidence,
  );
  return evaluatedAs(forecast, { labels: null }).map((evaluation, k) => {
    const { observed, combined, forecast: range } = moved[k];
    const { estimate, low, high, planFor } = range;
    const isRange = estimate !== null && low !== null && high !== null && planFor !== null;
    return {
      ...evaluation,
      observed,
      combined: combined ?? (isRange ? { estimate, low, high, planFor } : null),
    };
  });
}
