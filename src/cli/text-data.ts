// The text report's parts on the files, their columns and their rows.
import type { FileSummary } from '../core/table/dataset';
import { formatCount, listColumns, plural, quoteColumn } from '../core/format';
import type { Report } from '../core/report/report';
import type { RowNote } from '../core/row-note';
import { type ColumnReport, isComparedInput } from '../core/shift/result';
import { shorten } from './terminal';
import { LONGEST_NAME } from './text-cells';
import { grid, paragraph, section } from './text-layout';

const COLUMNS_SHOWN = { brief: 10, details: 30 };
const NAMES_LISTED = 8;
const ROWS_SHOWN = 5;
const BAR_CELLS = 10;
const LONGEST_CHANGE = 48;

function columnRow({ name, effect, psi, shifted, change }: ColumnReport, marksShifted: boolean): string[] {
  const bar = '█'.repeat(Math.round(BAR_CELLS * Math.min(1, effect ?? 0))).padEnd(BAR_CELLS, '·');
  return [
    shorten(name, LONGEST_NAME),
    effect === null ? '' : `${effect.toFixed(2)}  ${bar}`,
    psi?.toFixed(2) ?? '',
    shifted && marksShifted ? 'shifted' : '',
    shorten(change, LONGEST_CHANGE),
  ];
}

/** The shifted inputs, or with `details` all of them. */
export function columnsSection({ columns, shift }: Report, details: boolean): string[] {
  const inputs = columns.filter(isComparedInput);
  const shifted = inputs.filter((column) => column.shifted);
  const listed = details ? inputs : shifted;
  const shown = listed.slice(0, COLUMNS_SHOWN[details ? 'details' : 'brief']);
  const auc = details ? shift.joint?.auc.toFixed(2) : undefined;
  return section(`Columns: ${shifted.length} of ${plural(inputs.length, 'input')} shifted`, [
    ...grid(
      ['column', 'distance, 0 to 1', 'PSI', '', 'change'],
      shown.map((column) => columnRow(column, details)),
    ),
    ...paragraph(
      listed.length > shown.length && `… and ${formatCount(listed.length - shown.length)} that moved less.`,
    ),
    ...paragraph(shift.reason),
    ...paragraph(auc && `A classifier tells test rows from training rows with AUC ${auc} (0.50 is chance).`),
  ]);
}

export function rowsSection({ rows, data, shift }: Report): string[] {
  const list = (title: string, file: string, notes: RowNote[]): string[] => {
    const lines = notes.slice(0, ROWS_SHOWN).map(({ line }) => line);
    return paragraph(
      lines.length > 0 && `${title}: ${file} ${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}.`,
    );
  };
  return section(`Rows: ${formatCount(shift.unsupportedRows)} outside the training data`, [
    ...list('Least supported', data.test.file, rows.leastSupported),
    ...list('Would improve the fit most if labelled', data.test.file, rows.labelNext),
    ...list('Largest share of the error', data.train.file, rows.largestErrors),
  ]);
}

function howRead({ format, kind, sheet }: FileSummary): string {
  if (kind !== 'csv') return sheet === undefined ? kind : `sheet ${sheet}`;
  const header = format.header === 0 ? 'no header' : `header on line ${format.header}`;
  return `${format.separator}-separated, ${format.encoding}, decimal ${format.decimal}, ${header}`;
}

export function dataSection({ data, columns, task }: Report, details: boolean): string[] {
  const describe = (title: string, summary: FileSummary): string[] => {
    const { file, rows, leftOut } = summary;
    const dropped = leftOut > 0 ? `, ${formatCount(leftOut)} left out` : '';
    return paragraph(
      `${title}: ${plural(rows, 'row')} of ${file}${dropped}${details ? ` (${howRead(summary)})` : ''}.`,
    );
  };
  const withRole = (title: string, wanted: ColumnReport['role']): string[] => {
    const names = columns.filter(({ role }) => role === wanted).map(({ name }) => name);
    return paragraph(names.length > 0 && `${title}: ${listColumns(names, NAMES_LISTED)}.`);
  };
  return section('Data', [
    ...describe('Training', data.train),
    ...describe('Test', data.test),
    ...paragraph(data.split !== null && `Split: ${data.split}.`),
    ...paragraph(
      data.target === null
        ? 'No target: shift only.'
        : `Target: ${quoteColumn(data.target)} (${task ?? 'shift only'}).`,
    ),
    ...withRole('Group', 'group'),
    ...withRole('Left out', 'ignored'),
    ...data.sampling.flatMap(paragraph),
  ]);
}
