// The page that the monitor's panel and monitor.html share: the newest batch, the metric over time, then the evidence.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { MonitorReport } from '../../src/core/monitor/report';
import { type Frame, FrameContext } from '../frame/context';
import { Navigation } from '../frame/navigation';
import { Contained, SectionFrame } from '../frame/section';
import '../styles/base.css';
import '../styles/page.css';
import '../styles/overview.css';
import { Notice } from '../widgets/sentences';
import { Alerts } from './alerts';
import { Batches } from './batches';
import { ColumnGrid } from './column-grid';
import type { MonitorHost } from './host';
import './monitor.css';
import { OverTime } from './over-time';
import { Retraining } from './retraining';
import { Settings, Sharing } from './settings';
import { Sources, Verdict } from './verdict';

interface PageProps {
  frame: Frame;
  report: MonitorReport | null;
  host: MonitorHost | null;
}

type Part = [id: string, title: string, content: VNode | VNode[] | false];

export function MonitorPage({ frame, report, host }: PageProps): VNode {
  const [latest, setLatest] = useState(Infinity);
  const props = report && report.batches.length > 0 && { report, host };
  const from = Math.max(0, (report?.batches.length ?? 0) - latest);
  const all: Part[] = [
    ...(props
      ? ([
          [
            'columns',
            'Columns by batch',
            props.report.columns.length > 0 && <ColumnGrid {...props} from={from} />,
          ],
          ['retraining', 'Retraining', props.report.lead !== null && <Retraining {...props} />],
          ['alerts', 'Alerts', <Alerts {...props} />],
          ['batches', 'Batches', <Batches {...props} />],
        ] satisfies Part[])
      : []),
    [
      'notes',
      'Notes',
      !!report?.notes.length && report.notes.map(({ message }) => <Notice level="info" text={message} />),
    ],
    ['settings', 'Settings', host !== null && <Settings host={host} />],
    ['sharing', 'Save and export', host !== null && <Sharing host={host} />],
  ];
  const parts = all.filter(([, , content]) => content);
  const links = [{ id: 'verdict', title: 'Over time' }, ...parts.map(([id, title]) => ({ id, title }))];
  return (
    <FrameContext.Provider value={frame}>
      <Navigation links={links} />
      <main class="monitor">
        <div id="verdict" class="stack">
          {!host && <p class="masthead">Covariate shift monitor</p>}
          {report && <Sources report={report} />}
          <Verdict report={report} host={host} />
          <Contained>
            {props && <OverTime {...props} from={from} latest={latest} onLatest={setLatest} />}
          </Contained>
        </div>
        {parts.map(([id, title, content]) => (
          <SectionFrame key={id} id={id} title={title}>
            {content}
          </SectionFrame>
        ))}
      </main>
    </FrameContext.Provider>
  );
}
