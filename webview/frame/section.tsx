import type { ComponentChildren, FunctionComponent, VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import type { PartialReport, Report } from '../../src/core/report/report';
import { Aside, Notice } from '../widgets/sentences';
import { useFrame, usePage, type Page, type WithReport } from './context';

export interface Section {
  id: string;
  title: string;
  /** In the navigation, where the title is too long. */
  shortTitle?: string;
  /** The part of the report that it waits for. */
  part?: keyof Report;
  /** By default, whenever there is a report. */
  applies?: (report: PartialReport, page: Page) => unknown;
  Content: FunctionComponent<WithReport>;
}

/** One part that cannot be drawn must not take the others with it. */
export function Contained({ children }: { children: ComponentChildren }): VNode {
  const { view } = useFrame();
  const [fault, retry] = useErrorBoundary((error) => reportError(error)) as [unknown, () => void];
  useEffect(() => {
    if (fault) retry();
  }, [view]);
  return fault ? <Notice level="alert" text="This part could not be drawn." /> : <>{children}</>;
}

interface FrameProps {
  id: string;
  title: string;
  busy?: boolean;
  children: ComponentChildren;
}

export function SectionFrame({ id, title, busy, children }: FrameProps): VNode {
  return (
    <section id={id} class="stack" aria-labelledby={`${id}-title`} aria-busy={busy}>
      <h2 id={`${id}-title`} tabIndex={-1}>
        {title}
      </h2>
      <Contained>{children}</Contained>
    </section>
  );
}

export function ReportSection({ section, report }: WithReport & { section: Section }): VNode {
  const { id, title, part, Content } = section;
  const { status, stale } = usePage().view;
  const waiting = part !== undefined && report[part] === undefined;
  return (
    <SectionFrame id={id} title={title} busy={part !== undefined && stale.includes(part)}>
      {waiting && status === 'running' && <p class="pending">Still being worked out…</p>}
      {waiting && status !== 'running' && <Aside text="The analysis stopped before this part." />}
      {!waiting && <Content report={report} />}
    </SectionFrame>
  );
}
