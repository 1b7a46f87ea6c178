import type { VNode } from 'preact';
import type { Segment } from '../../src/core/forecast/result';
import { formatCount, formatPercent, plural } from '../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../src/core/metrics/catalog';
import type { MetricId } from '../../src/core/options';
import type { PartialReport } from '../../src/core/report/report';
import { leadOf } from '../../src/core/report/terms';
import type { ShiftReport } from '../../src/core/shift/result';
import type { WithReport } from '../frame/context';
import type { Section } from '../frame/section';
import { Prose } from '../ui/text';
import { MetricRanges } from '../widgets/metric-ranges';
import type { Range } from '../widgets/range-table';
import { RowList } from '../widgets/row-list';
import { Aside, Notice, Sentence, Topic } from '../widgets/sentences';

function Segments({
  report,
  segments,
  metric,
}: WithReport & { segments: Segment[]; metric: MetricId }): VNode {
  const whole = leadOf(report, metric);
  const ranges = segments.map(({ rule, rows, share, train, estimate, low, high }): Range => {
    const before = train === null ? 'too few in training' : `${formatMetric(metric, train)} in training`;
    const note = `${plural(rows, 'row')} (${formatPercent(share)}); ${before}`;
    return { label: <Prose text={rule} />, note, tone: 'test', estimate, low, high, training: train };
  });
  if (whole)
    ranges.push({
      ...(whole.combined ?? whole.forecast),
      label: 'All test rows',
      tone: 'muted',
      training: whole.train,
    });
  return (
    <Topic
      title="Segments to watch"
      purpose={`Where ${METRIC_BY_ID[metric].name} is worst, or worsens most, ${whole?.combined ? 'given the labels' : 'by the forecast'}. The ring is the same segment in training.`}
    >
      <MetricRanges label="Segments" metric={metric} ranges={ranges} />
    </Topic>
  );
}

function Support({
  unsupportedRows,
  expectedUnsupportedRows,
  supportAlarm,
  duplicateRows,
}: ShiftReport): VNode {
  const text = unsupportedRows
    ? `The training data does not support ${plural(unsupportedRows, 'test row')}; chance alone would give about ${formatCount(expectedUnsupportedRows)}.`
    : 'The training data supports every test row.';
  return (
    <>
      {supportAlarm ? <Notice level="caution" text={text} /> : <Sentence text={text} />}
      <Aside text="A row is unsupported if it leaves a training range, holds an unseen level, or has too few training rows like it." />
      {duplicateRows > 0 && (
        <Notice
          level="info"
          text={`The inputs of ${plural(duplicateRows, 'test row')} also stand in a training row.`}
        />
      )}
    </>
  );
}

/** How much of the whole the list is. */
function extentOf({ rows, shift, data }: PartialReport): string {
  const listed = rows?.leastSupported.length ?? 0;
  const unsupported = shift?.unsupportedRows ?? 0;
  if (listed < unsupported)
    return `${formatCount(listed)} of the ${formatCount(unsupported)} unsupported rows; the predictions export marks them all.`;
  if (listed === unsupported) return `All ${plural(unsupported, 'unsupported row')}.`;
  const first = unsupported > 0 ? `, the ${formatCount(unsupported)} unsupported first` : '';
  return `The ${formatCount(listed)} of ${plural(data.test.rows, 'test row')} farthest from the training data${first}.`;
}

function Rows({ report }: WithReport): VNode {
  const { rows, shift, segments = [], segmentMetric } = report;
  return (
    <>
      {shift?.status === 'ok' && <Support {...shift} />}
      <div class="grid">
        {segments.length > 0 && segmentMetric && (
          <Segments report={report} segments={segments} metric={segmentMetric} />
        )}
        <RowList
          title="Test rows to trust least"
          purpose={extentOf(report)}
          side="test"
          notes={rows?.leastSupported ?? []}
          pageSize={8}
          noteTitle="Why"
        />
      </div>
    </>
  );
}

export const rowsSection: Section = {
  id: 'rows',
  title: 'Rows and segments',
  shortTitle: 'Rows',
  part: 'rows',
  Content: Rows,
};
