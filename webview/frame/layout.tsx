// The page that the panel and the HTML report share: the answers first, then the evidence for each.
import type { VNode } from 'preact';
import { classesSection } from '../parts/classes/section';
import { columnsSection } from '../parts/columns/section';
import { exportSection } from '../parts/export';
import { findingsSection } from '../parts/findings';
import { forecastSection } from '../parts/forecast/section';
import { labelsSection } from '../parts/labels/section';
import { modelsSection } from '../parts/models';
import { Files } from '../parts/overview/files';
import { Overview } from '../parts/overview/overview';
import { rowsSection } from '../parts/rows';
import { Settings } from '../parts/settings/settings';
import { slicesSection } from '../parts/slices';
import { theorySection } from '../parts/theory/section';
import { timelineSection } from '../parts/timeline';
import '../styles/base.css';
import '../styles/page.css';
import '../styles/overview.css';
import '../styles/parts.css';
import { FrameContext, PageContext, type Page } from './context';
import { Navigation } from './navigation';
import { ScrollAnchor } from './scroll-anchor';
import { Contained, ReportSection, SectionFrame } from './section';

const SECTIONS = [
  columnsSection,
  forecastSection,
  slicesSection,
  classesSection,
  modelsSection,
  rowsSection,
  labelsSection,
  timelineSection,
  findingsSection,
  theorySection,
  exportSection,
];

export function Layout({ page }: { page: Page }): VNode {
  const { view, host } = page;
  // After a failure the host still sends the last report, which no longer describes the files.
  const report = view.status === 'failed' ? null : view.report;
  const sections = SECTIONS.filter(({ applies }) => report && (!applies || applies(report, page)));
  const links = [
    { id: 'verdict', title: 'Answers' },
    ...(host ? [{ id: 'settings', title: 'Settings' }] : []),
    ...sections.map(({ id, title, shortTitle }) => ({ id, title: shortTitle ?? title })),
  ];
  return (
    <PageContext.Provider value={page}>
      <FrameContext.Provider value={page}>
        <ScrollAnchor content={view}>
          {report && <Navigation links={links} />}
          <main>
            <div id="verdict" class="stack">
              {!host && <p class="masthead">Covariate shift report</p>}
              <Files />
              <Contained>
                <Overview sections={sections.map(({ id }) => id)} />
              </Contained>
            </div>
            {host && (
              <SectionFrame id="settings" title="Settings">
                <Settings host={host} />
              </SectionFrame>
            )}
            {report &&
              sections.map((section) => <ReportSection key={section.id} section={section} report={report} />)}
          </main>
        </ScrollAnchor>
      </FrameContext.Provider>
    </PageContext.Provider>
  );
}
