import { listColumns, listWords, plural } from '../format';
import { hint } from '../findings';
import type { FormatOverrides } from '../options';
import type { ColumnCells } from '../formats/column-builder';
import type { Table } from '../formats/table';
import { quoteCell } from '../formats/wording';
import type { InputFile, Note } from './notes';

function rowNotes(file: InputFile): Note[] {
  const { name, index, rows, head, source } = file.table;
  const { hasTotals = false } = source.facts;
  const count = index.lines.length - rows - Number(hasTotals);
  const ragged = index.ragged.map(({ fileRow, cells }, i): Note => ({
    code: 'ragged-row',
    severity: 'warning',
    message: `This row has ${plural(cells, 'cell')} where the table has ${head.headings.length}, so it is left out (${plural(count, 'such row')} in ${name}).`,
    at: { ...file, fileRow },
    omitted: i === 0 ? count - index.ragged.length : 0,
  }));
  if (!hasTotals) return ragged;
  const message = `The last row of ${name} holds totals, so it is left out.`;
  return [
    { code: 'totals-row', severity: 'info', message, at: { ...file, fileRow: index.lines.length - 1 } },
    ...ragged,
  ];
}

/** What was assumed of a whole file, and the rows that were left out of it. */
export function fileNotes(file: InputFile): Note[] {
  const { name, format, head, index, source } = file.table;
  const { encoding = 'utf-8', skippedLines, unitsLines = [], footerLine } = source.facts;
  const { unclosedQuote, nested = [], sheet, sheets = [], isSheetAssumed } = source.facts;
  const notes: (Note | false | 0 | undefined)[] = [
    head.headerLine === 0 &&
      format.header === undefined && {
        code: 'no-header',
        severity: file.source === 'labels' ? 'info' : 'warning',
        message: `${name} seems to have no header, so its columns go by position; if it has one, set its line.`,
        hints: [hint('header')],
      },
    skippedLines && {
      code: 'skipped-lines',
      severity: 'info',
      message: `Skipped ${plural(skippedLines, 'line')} of titles or comments at the top of ${name}; if the table starts elsewhere, set the header's line.`,
      hints: [hint('header')],
    },
    ...unitsLines.map((line): Note => ({
      code: 'units-row',
      severity: 'info',
      message: `Line ${line} of ${name}, under the header, seems to give units or further names, so it is skipped.`,
    })),
    index.repeatedHeaders && {
      code: 'repeated-header',
      severity: 'info',
      message: `Skipped ${plural(index.repeatedHeaders, 'line')} on which ${name} repeats its header.`,
    },
    footerLine && {
      code: 'skipped-footer',
      severity: 'info',
      message: `Skipped the notes under the table in ${name}, from line ${footerLine} on.`,
    },
    unclosedQuote && {
      code: 'unclosed-quote',
      severity: 'warning',
      message: `The quote on line ${unclosedQuote.line} of ${name} would take in all rows up to line ${unclosedQuote.lastLine}, so it is read as plain text and those rows are kept.`,
    },
    !encoding.startsWith('utf') &&
      format.encoding === undefined && {
        code: 'assumed-encoding',
        severity: 'info',
        message: `${name} is not UTF-8, so it was read as ${encoding.replace(/^w/, 'W')}; you can set another encoding.`,
        hints: [hint('encoding')],
      },
    nested.length > 0 && {
      code: 'nested-column',
      severity: 'warning',
      message: `Left out ${listColumns(nested, 8)} of ${name}: lists and objects cannot be inputs until they are flattened into columns.`,
    },
    isSheetAssumed && {
      code: 'assumed-sheet',
      severity: 'info',
      message: `Read the sheet ${quoteCell(sheet ?? '')} of ${name}, which has ${listWords(sheets.map(quoteCell), 8)}; you can choose another.`,
      hints: file.source === 'labels' ? undefined : [hint('sheet'), hint(`${file.source}Sheet`)],
    },
  ];
  return [...notes.flatMap((note) => (note ? { ...note, at: file } : [])), ...rowNotes(file)];
}

/** The format of a file, with the decimal mark and date order that most of these columns use. */
export function formatOf({ head, format, source }: Table, columns: ColumnCells[]): Required<FormatOverrides> {
  const count = (way: string): number =>
    columns.filter((cells) => 'reading' in cells && cells.reading.way === way).length;
  return {
    separator: head.separator ?? 'comma',
    encoding: source.facts.encoding ?? 'utf-8',
    decimal: format.decimal ?? (count('comma') > count('point') ? 'comma' : 'point'),
    dateOrder: format.dateOrder ?? (count('dmy') > count('mdy') ? 'dmy' : 'mdy'),
    header: head.headerLine,
  };
}
