import type { PanelState } from '../../protocol';

const LEVEL_ICONS = { ok: 'pass', caution: 'warning', alert: 'error' };

interface Summarised extends Pick<PanelState, 'status' | 'failure' | 'outOfDate'> {
  report: { verdict: { level: keyof typeof LEVEL_ICONS; headline: string } } | null;
}

/** An analysis or a monitor in a few words, with a codicon's name. */
export function summaryOf({ status, report, failure, outOfDate }: Summarised): {
  icon: string;
  text: string;
} {
  const headline = report?.verdict.headline.replaceAll('`', '');
  if (outOfDate)
    return { icon: 'history', text: headline && !failure ? `Out of date: ${headline}` : 'Out of date' };
  if (failure) return { icon: 'error', text: failure.message };
  if (status === 'cancelled') return { icon: 'circle-slash', text: 'Analysis cancelled' };
  return {
    icon: status === 'running' || !report ? 'sync' : LEVEL_ICONS[report.verdict.level],
    text: headline ?? 'Analyzing…',
  };
}
