import type { VNode } from 'preact';
import { formatCount, plural } from '../../src/core/format';
import type { MonitorReport } from '../../src/core/monitor/report';
import { Card } from '../parts/overview/cards';
import { Button } from '../ui/toolkit';
import { Notice, Sentence } from '../widgets/sentences';
import type { MonitorHost } from './host';

/** What is compared. Its swatches are the key to the plot's colours. */
export function Sources({ report: { periods, batches } }: { report: MonitorReport }): VNode {
  const period = periods.at(-1);
  const labelled = batches.filter(({ labelledRows }) => labelledRows > 0).length;
  return (
    <div class="files">
      {period && (
        <span>
          <span class="swatch tone-train" />
          <b>{period.reference}</b> <span class="muted">{plural(period.rows, 'reference row')}</span>
        </span>
      )}
      <span>
        <span class="swatch tone-test" />
        <b>{plural(batches.length, 'batch', 'batches')}</b>{' '}
        <span class="muted">{labelled > 0 ? formatCount(labelled) : 'none'} with labels</span>
      </span>
    </div>
  );
}

/** What the newest batch comes to, or why that is not known. */
export function Verdict({ report, host }: { report: MonitorReport | null; host: MonitorHost | null }): VNode {
  const { failure, status, outOfDate } = host?.state ?? {};
  const again = (
    <Button primary onClick={() => host?.send({ type: 'rerun' })}>
      Run again
    </Button>
  );
  if (failure) {
    const { message, fix } = failure;
    return (
      <Card level="alert" headline="The monitor failed">
        <Sentence text={message} />
        <div class="row">
          {fix && (
            <Button primary onClick={() => host?.change(fix.options)}>
              {fix.title}
            </Button>
          )}
          {again}
        </div>
      </Card>
    );
  }
  const stopped =
    status === 'cancelled'
      ? 'The run was cancelled, so new files are not being followed.'
      : outOfDate && 'This page is out of date: a file has come or changed.';
  return (
    <>
      {stopped && (
        <div class="banner row caution" role="status">
          <Notice level="caution" text={stopped} />
          {again}
        </div>
      )}
      {report && (
        <Card level={report.verdict.level} headline={report.verdict.headline}>
          {report.verdict.sentences.map((text) => (
            <Sentence text={text} />
          ))}
        </Card>
      )}
      {!report && !stopped && (
        <Card level="info" headline="Analyzing…">
          <p class="muted">Reading the batches…</p>
        </Card>
      )}
    </>
  );
}
