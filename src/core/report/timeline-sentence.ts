import { formatCount } from '../format';
import { formatMetric, METRIC_BY_ID, worseBy } from '../metrics/catalog';
import { changePhrase } from './change';
import type { ReportSoFar } from './situation';
import { capitalized, leadOf } from './terms';

/** Names the window in which the leading model does worst, of those where it is probably worse than in training. */
export function timelineSentence(report: ReportSoFar): string | null {
  const [lead, windows] = [leadOf(report), report.timeline?.windows ?? []];
  if (!lead || lead.train === null) return null;
  const { metric, train } = lead;
  const worse = windows
    .flatMap((window) => {
      const own = window.worse ? window.evaluations?.find((one) => one.metric === metric) : undefined;
      const { estimate = null, low = null, high = null } = own?.combined ?? own?.forecast ?? {};
      return estimate === null || low === null || high === null
        ? []
        : [{ label: window.label, estimate, low, high }];
    })
    .sort((a, b) => worseBy(metric, b.estimate, a.estimate));
  if (worse.length === 0) return null;
  const [{ label, estimate, low, high }] = worse;
  const [value, from, to] = [estimate, low, high].map((one) => formatMetric(metric, one));
  const figure = low === high ? `is ${value}` : `is about ${value} (90% range ${from} to ${to})`;
  const surely = worse.every((one) => one.low === one.high) ? '' : 'probably ';
  const where =
    worse.length > 1
      ? `The model is ${surely}worse than in training in ${formatCount(worse.length)} of the ${formatCount(windows.length)} windows, and most in ${label}`
      : `The model is ${surely}worse than in training in one window, ${label}`;
  const name = capitalized(METRIC_BY_ID[metric].name);
  return `${where}: ${changePhrase(metric, estimate, train)}. ${name} there ${figure}.`;
}
