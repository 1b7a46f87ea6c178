// The report for a reader at a terminal: the answers, then their evidence. The report words; this only lays out.
import type { Report } from '../core/report/report';
import { DETAILS_TITLE } from '../core/report/terms';
import { findingLines } from './findings-text';
import { type Style, styled } from './terminal';
import { columnsSection, dataSection, rowsSection } from './text-data';
import * as details from './text-details';
import {
  classesSection,
  comparisonSection,
  evaluationSection,
  segmentsSection,
  slicesSections,
  timelineSection,
} from './text-evaluations';
import { bullet, paragraph, section, wrap } from './text-layout';

const LEVEL_STYLES: Record<Report['verdict']['level'], Style> = {
  ok: 'green',
  caution: 'yellow',
  alert: 'red',
};

interface TextParts {
  details: boolean;
  timeline: boolean;
}

function detailSections(report: Report): string[][] {
  return [
    [styled('bold', `== ${DETAILS_TITLE} ==`)],
    ...details.everyMetricSections(report),
    details.causesSection(report),
    details.backtestSection(report),
    rowsSection(report),
    details.weightsSection(report),
    details.modelSection(report),
    details.theoremSection(report),
    details.boundsSection(report),
    details.curveSection(report),
  ];
}

export function textReport(report: Report, parts: TextParts): string {
  const { headline, level, answers, nextSteps } = report.verdict;
  // The table of columns already shows these.
  const findings = report.findings.filter(({ code }) => parts.details || code !== 'shifted-column');
  const sections = [
    wrap(headline).map((line) => styled('bold', styled(LEVEL_STYLES[level], line))),
    ...answers.map(({ question, sentences }) => section(question, paragraph(sentences.join(' ')))),
    evaluationSection(report),
    ...slicesSections(report, parts.details),
    classesSection(report),
    columnsSection(report, parts.details),
    comparisonSection(report),
    segmentsSection(report),
    parts.timeline || parts.details ? timelineSection(report) : [],
    dataSection(report, parts.details),
    section('Findings', findingLines(findings, !parts.details).flatMap(bullet)),
    section(
      'Next steps',
      nextSteps.flatMap(({ text }) => bullet(text)),
    ),
    ...(parts.details ? detailSections(report) : [[styled('dim', `${DETAILS_TITLE}: add --details.`)]]),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
