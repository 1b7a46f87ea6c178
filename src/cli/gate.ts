import type { Options } from '../core/options';
import type { ConditionResult } from '../core/report/fail-on';
import { EXIT } from './exit-status';
import { printNote } from './terminal';

const OUTCOME_WORDS = {
  met: 'is met',
  clear: 'is not met',
  doubtful: 'cannot be decided',
  unknown: 'cannot be evaluated',
};

/** Says how each condition came out, on standard error. */
export function exitStatusOf(results: ConditionResult[], whenUnsure: Options['whenUnsure']): number {
  for (const { condition, outcome, message } of results) {
    printNote(`--fail-on ${condition} ${OUTCOME_WORDS[outcome]}. ${message}`);
  }
  const outcomes = new Set(results.map(({ outcome }) => outcome));
  if (outcomes.has('met')) return EXIT.conditionMet;
  if (outcomes.has('unknown')) return EXIT.badInput;
  return outcomes.has('doubtful') && whenUnsure !== 'pass' ? EXIT.cannotTell : EXIT.done;
}
