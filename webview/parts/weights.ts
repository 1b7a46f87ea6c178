import { formatCount, formatNumber, plural } from '../../src/core/format';
import type { WEIGHT_METHODS } from '../../src/core/options';
import type { WeightsReport } from '../../src/core/weights/result';
import type { PlotSpec } from '../charts/spec';
import { el, linkButton, table, type Child } from '../dom';
import type { Page, View } from '../page';
import { dropdown } from '../toolkit';
import { aside, bar, glossary, heading, notice, paged, reasonOf, sentence, type Section } from '../widgets';
import { capitalized, choicesOf } from '../wording';
import { termsOf } from './bounds';
import { assignRole, WEIGHT_COLUMN } from './column-choice';
import { revealColumn } from './columns';

const METHOD_NAMES: Record<(typeof WEIGHT_METHODS)[number], string> = {
  auto: 'Automatic',
  logistic: 'Logistic',
  gaussian: 'Gaussian',
  ulsif: 'uLSIF',
  kliep: 'KLIEP',
  kmm: 'KMM',
  none: 'None',
};

function estimated({ report }: View): WeightsReport | undefined {
  return report?.weights?.status === 'ok' ? report.weights : undefined;
}

function summary({ method, tuning, effectiveRows, reliable, reason }: WeightsReport, rows: number): Child {
  const name = choicesOf(METHOD_NAMES).find(({ value }) => value === method)?.label ?? capitalized(method);
  return [
    sentence(
      `Weights make the training rows resemble the test rows. Once weighted, ${plural(rows, 'training row')} count for about ${formatCount(effectiveRows)}.`,
    ),
    reason && notice(reliable ? 'info' : 'caution', reason),
    aside(`Method: ${name}${tuning ? ` (${tuning})` : ''}.`),
  ];
}

function diagnostics({ effectiveRows, largest, paretoK, paretoLimit }: WeightsReport): HTMLElement {
  return glossary([
    {
      symbol: 'Effective rows',
      value: formatCount(effectiveRows),
      meaning: 'Equal rows that would tell as much',
    },
    ...termsOf([
      ['Largest', largest, 'The heaviest training row; the mean weight is 1'],
      ['Pareto k̂', paretoK, `How heavy the tail is; unreliable above ${formatNumber(paretoLimit, 2)}`],
    ]),
  ]);
}

function histogram({ histogram: { edges, counts }, largest }: WeightsReport): PlotSpec | null {
  if (counts.filter((count) => count > 0).length < 2) return null;
  const points = edges.map((x, index) => {
    const bin = Math.min(index, counts.length - 1);
    return { x, y: counts[bin], note: `${formatNumber(edges[bin])} to ${formatNumber(edges[bin + 1])}` };
  });
  return {
    title: 'Training rows by weight',
    description: `The weights average 1 and reach ${formatNumber(largest)}.`,
    x: { label: 'Weight', log: true },
    y: { label: 'Training rows', min: 0 },
    series: [{ label: 'Rows', kind: 'steps', tone: 'train', points }],
    rules: edges[0] < 1 && largest > 1 ? [{ axis: 'x', value: 1, label: '' }] : [],
  };
}

function balance(page: Page): HTMLElement {
  const list = paged(
    page,
    { noun: 'balances', size: 8 },
    (view) => {
      const all = estimated(view)?.balance ?? [];
      const top = Math.max(0.2, ...all.flatMap(({ before, after }) => [before, after]));
      return all.toSorted((a, b) => b.before - a.before).map((entry) => ({ ...entry, top }));
    },
    (items) => [
      heading('Balance before and after weighting'),
      table(
        'Balance',
        [
          { title: 'Column' },
          { title: '' },
          { title: 'Before', numeric: true },
          { title: 'After', numeric: true },
        ],
        items.map(({ column, before, after, top }) => [
          linkButton(column, () => revealColumn(page, column), { class: 'link name', title: column }),
          el('span', { class: 'pair' }, bar('muted', before / top), bar('train', after / top)),
          before.toFixed(2),
          after.toFixed(2),
        ]),
      ),
      aside(
        'Each input’s distance from the test rows, before (upper bar) and after. Under 0.1 is well balanced.',
      ),
    ],
  );
  return list.element;
}

function methodControl(page: Page): HTMLElement {
  const control = dropdown('Weights', (weights) => {
    if (weights.startsWith(WEIGHT_COLUMN)) assignRole(page, weights.slice(WEIGHT_COLUMN.length), 'weight');
    else page.change({ weights });
  });
  return page.control(control, ({ weights }, { report }) => {
    const columns = (report?.columns ?? [])
      .filter(({ type, role }) => type === 'number' && role !== 'target' && role !== 'prediction')
      .map(({ name }) => ({ value: WEIGHT_COLUMN + name, label: `Column ${name}` }));
    return { value: weights, choices: [...choicesOf(METHOD_NAMES), ...columns] };
  });
}

function build(page: Page): Child {
  return [
    page.live(
      ({ report }) => report?.weights && { weights: report.weights, rows: report.data.train.rows },
      ({ weights, rows }) => (weights.status === 'ok' ? summary(weights, rows) : reasonOf(weights)),
    ),
    page.host && el('div', { class: 'fields' }, methodControl(page)),
    page.when(
      estimated,
      el(
        'div',
        { class: 'grid' },
        el(
          'div',
          { class: 'stack roomy' },
          page.plot((view) => {
            const weights = estimated(view);
            return weights && histogram(weights);
          }),
          page.live(estimated, diagnostics),
        ),
        balance(page),
      ),
    ),
  ];
}

export const weightsSection: Section = { id: 'weights', title: 'Weights', part: 'weights', build };
