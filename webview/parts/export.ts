import type { ExportKind } from '../../src/protocol';
import { el, type Child } from '../dom';
import type { Page, View } from '../page';
import { button } from '../toolkit';
import { aside, type Section } from '../widgets';

interface Export {
  kind: ExportKind;
  label: string;
  use: string;
  applies?: (view: View) => unknown;
}

const EXPORTS: Export[] = [
  { kind: 'html', label: 'HTML report', use: 'This page as one file to share. It needs no network.' },
  {
    kind: 'predictions',
    label: 'Predictions',
    use: 'A CSV of each test row’s prediction, 90% interval and support.',
    applies: ({ report }) => report?.error,
  },
  { kind: 'weights', label: 'Weights', use: 'A CSV of each training row’s weight, for `sample_weight`.' },
  {
    kind: 'model',
    label: 'Fitted model',
    use: 'For `covshift predict MODEL FILE`.',
    applies: ({ report }) => report?.model?.status === 'ok',
  },
  { kind: 'report', label: 'JSON report', use: 'Every figure on this page.' },
];

function offer(label: string, use: string, onClick: () => void): HTMLElement {
  return el('div', { class: 'offer' }, button(label, onClick), aside(use));
}

function build(page: Page): Child {
  const offerOf = ({ kind, label, use, applies = (): boolean => true }: Export): HTMLElement =>
    page.when(
      (view) => (view.status === 'done' || view.status === 'running') && applies(view),
      offer(label, use, () => page.host?.send({ type: 'export', kind })),
    );
  return el(
    'div',
    { class: 'grid offers' },
    EXPORTS.map(offerOf),
    offer('Save analysis', 'These choices, to reopen here or run with `covshift analyze --config`.', () =>
      page.host?.send({ type: 'save' }),
    ),
  );
}

export const exportSection: Section = { id: 'export', title: 'Export', build };
