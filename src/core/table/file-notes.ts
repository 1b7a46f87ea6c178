import { listColumns, listWords, plural } from '../format';
import { hint } from '../findings';
import type { FormatOverrides } from '../options';
import { InputError } from '../runtime/errors';
import type { ColumnCells } from '../formats/column-builder';
import type { Table } from '../formats/table';
import type { TableSource } from '../formats/table-source';
import { quoteCell } from '../formats/wording';
import type { InputFile, Note } from './notes';

const partsOf = (source: TableSource): TableSource[] => source.parts ?? [source];

function rowNotes(file: InputFile): Note[] {
  const { name, index, rows, head, source } = file.table;
  const totalled = partsOf(source).filter(({ facts }) => facts.hasTotals);
  const count = index.lines.length - rows - totalled.length;
  const ragged = index.ragged.map(({ fileRow, cells }, i): Note => ({
    code: 'ragged-row',
    severity: 'warning',
    message: `This row has ${plural(cells, 'cell')} where the table has ${head.headings.length}, so it is left out (${plural(count, 'such row')} in ${name}).`,
    at: { ...file, fileRow },
    omitted: i === 0 ? count - index.ragged.length : 0,
  }));
  const totals = totalled.map((part): Note => ({
    code: 'totals-row',
    severity: 'info',
    message: `The last row of ${part.name} holds totals, so it is left out.`,
    at: part === source ? { ...file, fileRow: index.lines.length - 1 } : file,
  }));
  return [...totals, ...ragged];
}

type Maybe = Note | false | 0 | undefined;

/** What was set aside in a file, or in one part of a folder. */
function layoutNotes({ name, facts }: TableSource, { source: role }: InputFile): Maybe[] {
  const { skippedLines, unitsLines = [], footerLine, unclosedQuote } = facts;
  const { sheet, sheets = [], isSheetAssumed, uncalculated = [] } = facts;
  return [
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
    uncalculated.length > 0 && {
      code: 'uncalculated-formula',
      severity: 'warning',
      message: `The formulas in ${listColumns(uncalculated)} of ${name} were never calculated, so they count as missing; open the workbook in a spreadsheet and save it.`,
    },
    isSheetAssumed && {
      code: 'assumed-sheet',
      severity: 'info',
      message: `Read the sheet ${quoteCell(sheet ?? '')} of ${name}, which has ${listWords(sheets.map(quoteCell), 8)}; you can choose another.`,
      hints: role === 'labels' ? undefined : [hint('sheet'), hint(`${role}Sheet`)],
    },
  ];
}

/** What was assumed of a whole table, and the rows that were left out of it. */
export function fileNotes(file: InputFile): Note[] {
  const { name, format, head, index, source } = file.table;
  const { encoding = 'utf-8', nested = [], skippedFiles = [] } = source.facts;
  const notes: Maybe[] = [
    head.headerLine === 0 &&
      format.header === undefined && {
        code: 'no-header',
        severity: file.source === 'labels' ? 'info' : 'warning',
        message: `${name} seems to have no header, so its columns go by position; if it has one, set its line.`,
        hints: [hint('header')],
      },
    ...partsOf(source).flatMap((part) => layoutNotes(part, file)),
    index.repeatedHeaders && {
      code: 'repeated-header',
      severity: 'info',
      message: `Skipped ${plural(index.repeatedHeaders, 'line')} on which ${name} repeats its header.`,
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
    skippedFiles.length > 0 && {
      code: 'skipped-file',
      severity: 'warning',
      message: `Skipped ${listWords(skippedFiles, 8)} in ${name}; only files with a table's extension, or a name such as part-0, are parts.`,
    },
  ];
  return [...notes.flatMap((note) => (note ? { ...note, at: file } : [])), ...rowNotes(file)];
}

/** Adds to an error what may lie behind it in a workbook, since a failed run shows no findings. */
export async function withWorkbookCauses<T>(
  files: (InputFile | undefined)[],
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const causes = files
      .flatMap((file) => (file ? fileNotes(file) : []))
      .filter(({ code }) => code === 'assumed-sheet' || code === 'uncalculated-formula');
    if (!(error instanceof InputError) || causes.length === 0) throw error;
    const message = [error, ...causes].map((each) => each.message).join(' ');
    const hints = new Map(
      [error, ...causes].flatMap((each) => each.hints ?? []).map((each) => [each.option, each]),
    );
    throw new InputError(message, { ...error.details, hints: [...hints.values()] });
  }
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
