import type { ConditionResult } from '../core/report/fail-on';
import { EXIT } from './exit-status';
import { printNote } from './terminal';

const OUTCOME_WORDS = {
  met: 'is met',
  clear: 'is not met',
  doubtful: 'is not met, on weak evidence',
  unknown: 'cannot be evaluated',
};

/** Says how each condition came out, on standard error. */
export function exitStatusOf(results: ConditionResult[]): number {
  for (const { condition, outcome, message } of results) {
    printNote(`--fail-on ${condition} ${OUTCOME_WORDS[outcome]}. ${message}`);
  }
  if (results.some(({ outcome }) => outcome === 'met')) return EXIT.conditionMet;
  return results.some(({ outcome }) => outcome === 'unknown') ? EXIT.badInput : EXIT.done;
}
