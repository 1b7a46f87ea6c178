import { formatCount, formatNumber, formatPercent, plural } from '../../src/core/format';
import type { RowsReport } from '../../src/core/risk/result';
import type { RowNote } from '../../src/core/row-note';
import type { ShiftReport } from '../../src/core/shift/result';
import type { Side } from '../../src/core/sides';
import { el, linkButton, prose, table, type Child } from '../dom';
import type { Page } from '../page';
import { aside, heading, notice, paged, sentence, type Section } from '../widgets';

interface RowList {
  key: keyof RowsReport;
  side: Side;
  title: string;
  meaning: string;
  value?: { title: string; format: (value: number) => string };
}

const LISTS: RowList[] = [
  {
    key: 'leastSupported',
    side: 'test',
    title: 'Test rows to trust least',
    meaning: 'Farthest from the training data first.',
  },
  {
    key: 'labelNext',
    side: 'test',
    title: 'Test rows to label next',
    meaning: 'With the share of the model’s predictive variance removed by labelling all so far.',
    value: { title: 'Removed', format: formatPercent },
  },
  {
    key: 'heaviest',
    side: 'train',
    title: 'Heaviest training rows',
    meaning: 'They look most like the test rows, so the estimates lean on them.',
    value: { title: 'Weight', format: formatNumber },
  },
  {
    key: 'largestErrors',
    side: 'train',
    title: 'Training rows that dominate the error',
    meaning: 'With their share of the weighted squared error. Check their labels.',
    value: { title: 'Share', format: formatPercent },
  },
];

function support({
  unsupportedRows,
  expectedUnsupportedRows,
  supportAlarm,
  duplicateRows,
}: ShiftReport): Child {
  const chance = `; chance alone would give about ${formatCount(expectedUnsupportedRows)}`;
  const text = unsupportedRows
    ? `The training data does not support ${plural(unsupportedRows, 'test row')}${chance}.`
    : 'The training data supports every test row.';
  return [
    supportAlarm ? notice('caution', text) : sentence(text),
    aside(
      'A row is unsupported if it leaves a training range, holds an unseen level, or has too few training rows like it.',
    ),
    duplicateRows > 0 &&
      notice('info', `The inputs of ${plural(duplicateRows, 'test row')} also stand in a training row.`),
  ];
}

function rowList(page: Page, { key, side, title, meaning, value }: RowList): HTMLElement {
  const { host } = page;
  const rowOf = ({ row, line, column, note, value: figure }: RowNote): Child[] => [
    host
      ? linkButton(String(line), () => host.send({ type: 'openCell', address: { side, row, column } }), {
          'aria-label': `Open line ${line}`,
        })
      : String(line),
    prose(note),
    ...(value ? [value.format(figure)] : []),
  ];
  const columns = [
    { title: 'Line' },
    { title: 'Why' },
    ...(value ? [{ title: value.title, numeric: true }] : []),
  ];
  const list = paged(
    page,
    { noun: title.toLowerCase(), size: 5 },
    ({ report }) => report?.rows?.[key],
    (notes) => [heading(title), aside(meaning), table(title, columns, notes.map(rowOf))],
  );
  list.element.classList.add('row-list');
  return list.element;
}

function build(page: Page): Child {
  return [
    page.live(({ report }) => (report?.rows && report.shift?.status === 'ok' ? report.shift : null), support),
    el(
      'div',
      { class: 'grid' },
      LISTS.map((list) => rowList(page, list)),
    ),
  ];
}

export const rowsSection: Section = { id: 'rows', title: 'Rows', part: 'rows', build };
