// The findings, and what was assumed, left out or sampled.
import type { VNode } from 'preact';
import type { FileSummary } from '../../src/core/table/dataset';
import type { Finding, Severity } from '../../src/core/findings';
import { formatCount, plural, quoteColumn } from '../../src/core/format';
import { usePage, type WithReport } from '../frame/context';
import type { Section } from '../frame/section';
import { LinkButton } from '../ui/text';
import { Disclosure } from '../widgets/disclosure';
import type { Level } from '../widgets/icon';
import { usePaging } from '../widgets/paging';
import { Aside, Notice, Topic } from '../widgets/sentences';

const LEVELS: Record<Severity, Level> = { error: 'alert', warning: 'caution', info: 'info' };
const ORDER = Object.keys(LEVELS);

function FindingLine({ finding }: { finding: Finding }): VNode {
  const { severity, message, file, source, line, row, column, range, fix } = finding;
  const { host } = usePage();
  const place =
    file !== undefined && line !== undefined && (range ? `${file}:${line}` : `${file}, row ${line}`);
  return (
    <Notice level={LEVELS[severity]} text={message}>
      {host && source && line !== undefined ? (
        <LinkButton
          onClick={() => host.send({ type: 'openPlace', place: { file, source, line, row, column, range } })}
        >
          {place}
        </LinkButton>
      ) : (
        <span class="muted">{place}</span>
      )}
      {host && fix && <LinkButton onClick={() => host.change(fix.options)}>{fix.title}</LinkButton>}
    </Notice>
  );
}

/** Gravest first: the first finding of each code, with the rest folded beneath it. */
function FindingList({ findings }: { findings: Finding[] }): VNode {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings.toSorted((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity))) {
    groups.set(finding.code, [...(groups.get(finding.code) ?? []), finding]);
  }
  return (
    <>
      {[...groups].map(([code, [first, ...rest]]) => (
        <div key={code} class="finding">
          <FindingLine finding={first} />
          {rest.length > 0 && (
            <Disclosure id={code} summary={`${formatCount(rest.length)} more like this`}>
              {rest.map((finding) => (
                <FindingLine finding={finding} />
              ))}
            </Disclosure>
          )}
        </div>
      ))}
    </>
  );
}

const KIND_NAMES: Record<Exclude<FileSummary['kind'], 'csv'>, string> = {
  parquet: 'Parquet',
  arrow: 'Arrow',
  xlsx: 'Excel workbook',
  jsonl: 'JSON Lines',
  folder: 'a folder of parts',
  memory: 'a table in memory',
};

function assumptionsOf({ kind, sheet, format }: FileSummary): string[] {
  if (kind !== 'csv')
    return [KIND_NAMES[kind], ...(sheet === undefined ? [] : [`sheet ${quoteColumn(sheet)}`])];
  return [
    format.encoding.toUpperCase(),
    `${format.separator}-separated`,
    `decimal ${format.decimal}`,
    format.header ? `header on line ${format.header}` : 'no header',
    `${format.dateOrder === 'mdy' ? 'month' : 'day'} first in ambiguous dates`,
  ];
}

function readingOf(summary: FileSummary): string {
  const { file, fileRows, leftOut } = summary;
  const dropped = leftOut ? `, ${plural(leftOut, 'row')} left out` : '';
  return `${file}: ${plural(fileRows, 'row')}${dropped}; ${assumptionsOf(summary).join(', ')}.`;
}

function LeftOut({ report }: WithReport): VNode | null {
  const all = report.columns.filter(({ role }) => role === 'ignored');
  const { items, pager } = usePaging(all, 10, 'columns left out');
  if (all.length === 0) return null;
  return (
    <Topic title="Columns left out">
      {items.map(({ name, reason }) => (
        <Aside text={`${quoteColumn(name)}${reason ? `: ${reason}` : ''}.`} />
      ))}
      {pager}
    </Topic>
  );
}

function Findings({ report }: WithReport): VNode {
  const { train, test, split, sampling } = report.data;
  const readings = [...new Set([train, test].map(readingOf))];
  if (split) readings.push(`The test rows are those of the split ${quoteColumn(split)}.`);
  return (
    <>
      {report.findings.length === 0 && <Aside text="There are no findings on the files." />}
      <FindingList findings={report.findings} />
      <div class="grid notes">
        <Topic title="How the files were read">
          {[...readings, ...sampling].map((text) => (
            <Aside text={text} />
          ))}
        </Topic>
        <LeftOut report={report} />
      </div>
    </>
  );
}

export const findingsSection: Section = { id: 'findings', title: 'Findings', Content: Findings };
