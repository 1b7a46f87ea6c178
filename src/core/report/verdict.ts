import { formatMetric, METRIC_BY_ID } from '../metrics/catalog';
import type { Options } from '../options';
import { answersOf, sentencesOf } from './answers';
import { changePhrase, isWorse } from './change';
import { nextSteps } from './next-steps';
import type { Verdict } from './report';
import { isSteep, type ReportSoFar, sideOf, type Situation, situationOf } from './situation';
import { capitalized } from './terms';

type Title = [level: Verdict['level'], headline: string];

const FLAW_TITLES: Partial<Record<string, string>> = {
  'target-leak': 'Likely target leak',
  'prediction-scale': 'Predictions look to be on another scale',
  'suspect-labels': 'The labels look wrong',
  'reversed-scores': 'Predictions look reversed',
  'worse-than-chance': 'Predictions are worse than chance',
  oversampled: 'Training rows look oversampled',
  'in-sample-predictions': 'Predictions look fitted in sample',
  'random-folds': 'Predictions look held out at random',
};

/** Once there is a figure to believe, the level follows the harm that it shows. */
const levelOf = ({ change }: Situation): Verdict['level'] => (isSteep(change) ? 'alert' : 'caution');

/** What is wrong with the files or the figures, or what the labels show, outranks any shift. */
function alertTitle(situation: Situation): Title | null {
  const { report, flaws, lead, outcome, exceeded, apart } = situation;
  const flaw = FLAW_TITLES[flaws.at(0)?.code ?? ''];
  if (flaw) return ['alert', flaw];
  if (report.data.defects.length > 0) return ['alert', 'The data looks broken'];
  const metric = lead && METRIC_BY_ID[lead.metric];
  const subject =
    metric && (report.classes || metric.better !== 'lower') ? capitalized(metric.name) : 'Error';
  const beyond = `${sideOf(situation)} the forecast`;
  if (outcome === 'far worse') return [levelOf(situation), `${subject} far ${beyond}`];
  if (exceeded && report.relation?.changed)
    return worsening(situation, 'The relation has changed') ?? ['caution', 'The relation has changed'];
  if (apart) {
    const isHarmless = lead?.combined && !situation.worst;
    const amount = report.shift?.overlap === 'none' ? 'No' : 'Little';
    return [isHarmless ? levelOf(situation) : 'alert', `${amount} overlap with the training data`];
  }
  return outcome === 'worse' ? [levelOf(situation), `${subject} ${beyond}`] : null;
}

/** "expect RMSE up 18%"; null unless the metric is worse. */
function worsening(situation: Situation, cause: string): Title | null {
  const { lead, change } = situation;
  if (!lead || lead.train === null || !isWorse(change)) return null;
  const { metric, combined, estimate, train } = lead;
  const expect = combined && combined.low === combined.high ? '' : 'expect ';
  return [
    levelOf(situation),
    `${cause}; ${expect}${changePhrase(metric, combined?.estimate ?? estimate, train)}`,
  ];
}

/** "RMSE could reach 69"; null where the bad end of the range is mild. */
function risk({ lead, worst }: Situation, cause: string): Title | null {
  if (!lead || !worst) return null;
  const verb = worst.value < lead.estimate ? 'fall to' : 'reach';
  return [
    'caution',
    `${cause}; ${METRIC_BY_ID[lead.metric].name} could ${verb} ${formatMetric(lead.metric, worst.value)}`,
  ];
}

function shiftedTitle(situation: Situation): Title {
  const { report, unreliable, change, lead } = situation;
  const cause = report.classes?.priorShift ? 'Class shares changed' : 'Inputs shifted';
  if (unreliable && !lead?.combined) return ['alert', `${cause}; forecast unreliable`];
  if (!lead || change === null) return ['caution', cause];
  const harm = report.classes
    ? `${METRIC_BY_ID[lead.metric].better === 'higher' ? 'fall' : 'rise'} in ${METRIC_BY_ID[lead.metric].name}`
    : 'rise in error';
  return (
    worsening(situation, cause) ??
    risk(situation, cause) ?? ['caution', `${cause}; no ${harm} ${lead.combined ? 'seen' : 'expected'}`]
  );
}

/** With no shift to explain it, a figure counts as worse only if its sampling error leaves out the training figure. */
function unexplainedChange(situation: Situation, cause: string): Title | null {
  const { lead } = situation;
  if (!lead || lead.train === null) return null;
  const { low, high } = lead.combined ?? lead.forecast.ifUnchanged ?? lead.forecast;
  return lead.train < (low ?? -Infinity) || lead.train > (high ?? Infinity)
    ? worsening(situation, cause)
    : null;
}

function unshiftedTitle(situation: Situation): Title {
  const { report, repeated, outsideShare, unreliable, lead } = situation;
  const { shift, error, columns, doubts } = report;
  const predictionsMoved = columns.some(({ role, shifted }) => role === 'prediction' && shifted);
  const worse = unexplainedChange(situation, predictionsMoved ? 'Predictions shifted' : 'No input shifted');
  if (repeated) return ['caution', 'Test rows repeat training rows'];
  if (worse) return worse;
  if (report.timeline?.windows.some((window) => window.worse))
    return ['caution', 'The model is worse at some times'];
  if (report.relation?.changed) {
    const isHarmless = lead && !isWorse(situation.change) && report.relation.changedIn.length === 0;
    return ['caution', `The relation has changed${isHarmless ? '; error has not risen' : ''}`];
  }
  if (shift?.status === 'unavailable') return ['caution', 'No inputs to compare'];
  if (shift?.status === 'failed') return ['caution', 'The check for shift failed'];
  if (shift?.tooFewRows) return ['caution', 'Too few rows to tell'];
  if (outsideShare > 0) return ['caution', 'Some rows lie outside the training data'];
  if (error?.lastBlock?.worse) return ['caution', 'No shift, but error grows over time'];
  if (unreliable) return ['caution', 'No shift, but forecast unreliable'];
  if (predictionsMoved) return ['caution', 'Predictions shifted'];
  if (!lead && doubts?.length) return ['caution', 'No shift found; no forecast'];
  const drifting = report.plan?.basis !== 'none' && risk(situation, 'No input shifted');
  if (drifting) return drifting;
  return ['ok', report.weights === undefined ? 'No shift so far' : 'No shift found'];
}

/** Says what is known so far: it is called again as each part of the report arrives. */
export function composeVerdict(report: ReportSoFar, options: Options): Verdict {
  const situation = situationOf(report, options);
  const [level, headline] =
    alertTitle(situation) ?? (situation.shifted ? shiftedTitle : unshiftedTitle)(situation);
  return {
    level,
    headline,
    sentences: sentencesOf(situation),
    answers: answersOf(situation),
    nextSteps: nextSteps(situation),
  };
}
