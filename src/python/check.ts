// `report.check`: a condition's outcome in Python's three words.
import type { MonitorReport } from '../core/monitor/report';
import { parseOptions } from '../core/parse-options';
import { checkConditions, type ConditionResult } from '../core/report/fail-on';
import type { Report } from '../core/report/report';
import { InputError } from '../core/runtime/errors';

const OUTCOMES = { met: 'met', clear: 'not met', doubtful: 'unsure' };

const tidied = (condition: string): string => condition.replace(/\s+/g, '').toLowerCase();

function worded({ condition, outcome, message }: ConditionResult): string {
  if (outcome !== 'unknown') return OUTCOMES[outcome];
  throw new InputError(`The condition "${condition}" cannot be evaluated. ${message}`);
}

export function checkReport(report: Report, condition: string, window: string): string {
  const options = parseOptions({ train: 'train', window });
  return worded(checkConditions(report, [tidied(condition)], options.window)[0]);
}

/** Only the run had the history that a limit is judged by. */
export function checkMonitorReport({ conditions, alerts, batches }: MonitorReport, given: string): string {
  const judged = conditions.find(({ condition }) => condition === tidied(given));
  if (judged) return worded(judged);
  if (tidied(given) !== 'alert')
    throw new InputError(`To check "${given}", pass it to monitor as fail_on=[${JSON.stringify(given)}].`);
  if (batches.length === 0) throw new InputError('There is no batch to judge.');
  return alerts.length > 0 ? OUTCOMES.met : OUTCOMES.clear;
}
