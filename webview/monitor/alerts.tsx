import type { VNode } from 'preact';
import type { Alert, BatchReport, MonitorReport } from '../../src/core/monitor/report';
import { LinkButton } from '../ui/text';
import { usePaging } from '../widgets/paging';
import { Aside, Notice, Tag } from '../widgets/sentences';
import { spanText } from './figures';
import { opener, type PartProps } from './host';

/** One alert, raised for neighbouring batches. */
interface Episode {
  /** As it was first raised. */
  alert: Alert;
  batches: BatchReport[];
  /** It holds for the newest batch, with the labels known today. */
  stands: boolean;
}

const KIND_NAMES = { performance: 'Worse', data: 'Broken data' };
const EPISODES_A_PAGE = 5;

const subjectOf = ({ kind, columns }: Alert): string => JSON.stringify([kind, kind === 'data' && columns]);

/** Newest first. Late labels may raise an alert for the newest batch that its arrival did not. */
export function episodesOf({ batches, alerts }: Pick<MonitorReport, 'batches' | 'alerts'>): Episode[] {
  const episodes: Episode[] = [];
  let running = new Map<string, Episode>();
  batches.forEach((batch, at) => {
    const standing = at === batches.length - 1 ? alerts : [];
    const next = new Map<string, Episode>();
    for (const alert of [...batch.alerts, ...standing]) {
      const subject = subjectOf(alert);
      const episode = next.get(subject) ?? running.get(subject) ?? { alert, batches: [], stands: false };
      if (episode.batches.length === 0) episodes.push(episode);
      if (!next.has(subject)) episode.batches.push(batch);
      episode.stands ||= standing.includes(alert);
      next.set(subject, episode);
    }
    running = next;
  });
  return episodes.reverse().sort((a, b) => Number(b.stands) - Number(a.stands));
}

export function Alerts({ report, host }: PartProps): VNode {
  const { items, pager } = usePaging(episodesOf(report), EPISODES_A_PAGE, 'alerts');
  const open = opener(host);
  if (items.length === 0) return <Aside text="No alert has been raised." />;
  return (
    <>
      <Aside text="Each is worded as it was first raised, before any later labels." />
      {items.map(({ alert, batches, stands }) => (
        <div class="episode">
          <h3>
            {KIND_NAMES[alert.kind]}: {spanText(batches.map(({ name }) => name))}
            <Tag>{stands ? 'standing' : 'past'}</Tag>
          </h3>
          <Notice level={stands ? 'alert' : 'info'} text={alert.message}>
            {open && (
              <LinkButton onClick={() => open(batches[0], alert.columns.at(0))}>
                Open {batches[0].name}
              </LinkButton>
            )}
          </Notice>
        </div>
      ))}
      {pager}
    </>
  );
}
