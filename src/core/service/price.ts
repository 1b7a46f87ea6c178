// What the faults in a batch cost, and the range where a real change explains one as well.
import type { Evaluated } from '../forecast/evaluate';
import type { Doubt, Evaluation } from '../forecast/result';
import { soundModel } from '../forecast/scored-model';
import { listColumns } from '../format';
import { formatMetric, METRIC_BY_ID, worseBy } from '../metrics/catalog';
import type { Incident } from '../shift/incidents/result';
import type { Adapted } from './adapt';
import { asWritten } from './assess';
import { ownCandidates, studyOf } from './candidates';
import type { Reference } from './fit';
import { forecast, type Forecasts } from './forecast';
import type { Question } from './forecaster';
import { noteIncidents } from './incidents';
import type { Run } from './run';

interface Request {
  reference: Reference;
  forecasts: Forecasts;
  ours: Adapted | null;
  question: Question;
}

/** The leading figure, had the model's predictions been the sound ones. */
async function soundFigure(
  run: Run,
  { reference, forecasts, ours, question }: Request,
): Promise<number | null> {
  const { batch, forecaster } = forecasts;
  const { study, theirs } = await studyOf(run, reference, batch);
  const leader =
    theirs.at(-1) ?? (ours && (await ownCandidates(run, reference, batch, ours, question.asked))[0]);
  if (!leader?.sound) return null;
  const model = soundModel(leader);
  const { metrics } = await forecaster.forecast(
    await run.aside('sound'),
    study,
    { ...leader, model },
    question.asked,
  );
  const own = metrics.find(({ metric }) => metric.id === question.metric);
  return own ? own.toMetric(own.centre) : null;
}

function costSentence(
  { metric, forecast: { estimate } }: Evaluation,
  sound: number,
  faults: number,
): string | null {
  if (estimate === null || !Number.isFinite(sound)) return null;
  const [subject, { name }] = [faults > 1 ? 'Together the faults' : 'It', METRIC_BY_ID[metric]];
  const verb = (stem: string): string => (faults > 1 ? stem : `${stem}s`);
  const [before, after] = [sound, estimate].map((value) => formatMetric(metric, value));
  return before === after || worseBy(metric, estimate, sound) <= 0
    ? `${subject} ${verb('seem')} to cost nothing in ${name}.`
    : `${subject} ${verb('take')} ${name} from about ${before} to ${after}.`;
}

/** Each range takes in that of `other`, the same model's where the values are real. */
function spanning(own: Evaluated, other: Evaluated | undefined, doubt: Doubt): Evaluated {
  const evaluations = own.evaluations.map((evaluation): Evaluation => {
    const { metric, forecast: first } = evaluation;
    const second = other?.evaluations.find((one) => one.metric === metric)?.forecast ?? first;
    const either = (
      end: 'low' | 'high' | 'planFor',
      choose: (a: number, b: number) => number,
    ): number | null => {
      const [a, b] = [first[end], second[end]];
      return a === null || b === null ? a : choose(a, b);
    };
    const ends = {
      low: either('low', Math.min),
      high: either('high', Math.max),
      planFor: either('planFor', (a, b) => (worseBy(metric, a, b) > 0 ? a : b)),
    };
    return {
      ...evaluation,
      forecast: { ...first, ...ends, reliable: false, reason: first.reason ?? doubt.reason },
    };
  });
  return { ...own, evaluations, evidence: { ...own.evidence, doubts: [...own.evidence.doubts, doubt] } };
}

async function withBothAccounts(run: Run, request: Request, ambiguous: Incident[]): Promise<Forecasts> {
  const { reference, forecasts, ours, question } = request;
  const written = asWritten(forecasts.batch);
  const names = new Set(written.relevance.modelled.map(({ name }) => name));
  const batch = {
    ...written,
    relevance: {
      ...written.relevance,
      modelled: written.dataset.inputs.filter(({ name }) => names.has(name)),
    },
    incidents: written.incidents.filter(({ model }) => model !== null),
  };
  const trusting = await forecast(
    await run.aside('as written'),
    reference,
    batch,
    ours && { ...ours, sound: null },
    question,
  );
  const reason = `A real change could also explain ${listColumns(ambiguous.flatMap(({ columns }) => columns))}, so the range spans both accounts.`;
  const all = forecasts.all.map((own) => {
    const other = trusting.all.find((one) => one.forecast.model.name === own.forecast.model.name);
    return spanning(own, other, { kind: 'ambiguous-fault', reason });
  });
  return { ...forecasts, all, leader: all[forecasts.all.indexOf(forecasts.leader)] };
}

export async function priceIncidents(run: Run, request: Request): Promise<Forecasts> {
  const { batch, leader } = request.forecasts;
  const harmful = batch.incidents.filter(
    ({ kind, model }) => kind !== 'copies' && (model === null || model === leader.forecast.model.name),
  );
  if (harmful.length === 0) return request.forecasts;
  const sound = await soundFigure(run, request);
  const evaluation = leader.evaluations.find(({ metric }) => metric === request.question.metric);
  const cost = evaluation && sound !== null && costSentence(evaluation, sound, harmful.length);
  if (cost) noteIncidents(run, batch.incidents, new Map([[harmful[harmful.length - 1], cost]]));
  const ambiguous = harmful.filter((incident) => incident.ambiguous);
  return ambiguous.length > 0 ? withBothAccounts(run, request, ambiguous) : request.forecasts;
}
