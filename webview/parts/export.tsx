import type { VNode } from 'preact';
import type { PartialReport } from '../../src/core/report/report';
import type { ExportKind } from '../../src/protocol';
import { usePage, type WithReport } from '../frame/context';
import type { Section } from '../frame/section';
import { Button } from '../ui/toolkit';
import { IncludeRows } from './settings/controls';
import { Aside } from '../widgets/sentences';

interface Export {
  kind: ExportKind;
  label: string;
  use: string;
  applies?: (report: PartialReport) => unknown;
}

const EXPORTS: Export[] = [
  { kind: 'html', label: 'HTML report', use: 'This page as one file to share. It needs no network.' },
  {
    kind: 'predictions',
    label: 'Predictions',
    use: 'A CSV of each test row’s prediction, its 90% interval or set of classes, and whether to trust it.',
    applies: ({ lead }) => lead,
  },
  {
    kind: 'toLabel',
    label: 'Rows to label',
    use: 'A CSV of the test rows in the order to label them, with an empty target column.',
    applies: ({ labelling }) => labelling,
  },
  {
    kind: 'weights',
    label: 'Weights',
    use: 'A CSV of each training row’s weight, for `sample_weight`.',
    applies: ({ weights }) => weights?.status === 'ok',
  },
  {
    kind: 'model',
    label: 'Fitted model',
    use: 'Our model, for `covshift predict` to apply to other files.',
    applies: ({ model }) => model?.status === 'ok',
  },
  { kind: 'report', label: 'JSON report', use: 'Every figure on this page.' },
];

function Offer({ label, use, onClick }: { label: string; use: string; onClick: () => void }): VNode {
  return (
    <div class="offer">
      <Button onClick={onClick}>{label}</Button>
      <Aside text={use} />
    </div>
  );
}

function Exports({ report }: WithReport): VNode {
  const { host, view } = usePage();
  const offered = EXPORTS.filter(
    ({ applies }) => view.status !== 'cancelled' && (!applies || applies(report)),
  );
  return (
    <>
      <div class="grid offers">
        {offered.map(({ kind, label, use }) => (
          <Offer key={kind} label={label} use={use} onClick={() => host?.send({ type: 'export', kind })} />
        ))}
        <Offer
          label="Save analysis"
          use="These settings, to reopen here or to run in a pipeline."
          onClick={() => host?.send({ type: 'save' })}
        />
      </div>
      {host && <IncludeRows host={host} />}
    </>
  );
}

export const exportSection: Section = {
  id: 'export',
  title: 'Export',
  applies: (_, { host }) => host,
  Content: Exports,
};
