// Cuts one table into batches, by a date or by a count of rows.
import { hint } from '../findings';
import { formatCount, quoteColumn } from '../format';
import type { ValueCells } from '../formats/column-builder';
import { uniqueNames } from '../formats/names';
import type { Source, TableData } from '../formats/source';
import { Table } from '../formats/table';
import type { ReadContext } from '../formats/table-source';
import { countOf } from '../formats/tally';
import { pick } from '../numeric/buffers';
import { sheetOf } from '../options';
import { InputError } from '../runtime/errors';
import { CALENDAR } from '../shift/windows/windows';
import { requireNamed } from '../table/columns/lookup';
import type { MonitorOptions } from './options';
import type { BatchReport } from './report';

export interface Stretch extends Pick<BatchReport, 'name' | 'cut'> {
  rows: number;
  data: () => TableData;
}

type Cells = (rows: number[]) => ArrayLike<unknown>;

const UNDATED = 'rows with no date';

/** Numbers and dates as the whole table settled them, since a few rows may not show a decimal mark or a date's order. */
async function cellsOf(table: Table, index: number, context: ReadContext): Promise<Cells> {
  const type = table.types[index];
  if (type === 'number' || type === 'date') {
    const [{ values, tally }] = (await table.columnsAs([{ index, type }], context)) as ValueCells[];
    const dates: Cells = (rows) =>
      rows.map((row) => (Number.isNaN(values[row]) ? null : new Date(values[row])));
    if (type === 'date') return dates;
    if (countOf(tally, 'unreadable') + countOf(tally, 'code') === 0) return (rows) => pick(values, rows);
  }
  const texts = await table.verbatim(index, context);
  return (rows) => rows.map((row) => texts[table.index.fileRow[row]]);
}

async function timesOf(
  table: Table,
  names: string[],
  time: string | undefined,
  context: ReadContext,
): Promise<Float64Array> {
  const columns = names.map((name, index) => ({ name, index }));
  const dates = columns.filter(({ index }) => table.types[index] === 'date');
  const place = { file: table.name, hints: [hint('time')] };
  if (time === undefined && dates.length !== 1)
    throw new InputError(`To cut ${table.name} by the calendar, name its column of dates.`, place);
  const { name, index } = time === undefined ? dates[0] : requireNamed(columns, time, table.name, 'time');
  if (table.types[index] !== 'date')
    throw new InputError(
      `${quoteColumn(name)} of ${table.name} holds no dates, so cut it by a number of rows.`,
      place,
    );
  return ((await table.columnsAs([{ index, type: 'date' }], context))[0] as ValueCells).values;
}

/** Oldest first. A stretch keeps its name as the table grows. */
export async function cutTable(
  source: Source,
  every: NonNullable<MonitorOptions['every']>,
  options: MonitorOptions,
  context: ReadContext & { cellLimit?: number },
): Promise<Stretch[]> {
  const { testFormat, missing, time } = options;
  const table = await Table.read(source, testFormat, {
    ...context,
    sheet: sheetOf(options, 'test'),
    missing,
  });
  const names = uniqueNames(table.head.headings);
  const times = typeof every === 'number' ? null : await timesOf(table, names, time, context);
  const unit =
    typeof every === 'number'
      ? {
          indexOf: (row: number) => Math.floor(row / every),
          startOf: (index: number) => index * every,
          label: (start: number) => `rows ${formatCount(start + 1)} to ${formatCount(start + every)}`,
        }
      : CALENDAR[every];
  const groups = new Map<number, number[]>();
  table.index.fileRow.forEach((fileRow, row) => {
    const index = unit.indexOf(times ? times[row] : fileRow);
    const group = groups.get(Number.isNaN(index) ? -Infinity : index) ?? [];
    if (group.push(row) === 1) groups.set(Number.isNaN(index) ? -Infinity : index, group);
  });
  const columns: [string, Cells][] = [];
  for (const [index, name] of names.entries()) columns.push([name, await cellsOf(table, index, context)]);
  return [...groups]
    .sort(([a], [b]) => a - b)
    .map(([index, rows]) => {
      const [start, end] = [unit.startOf(index), unit.startOf(index + 1)];
      return {
        name: index === -Infinity ? UNDATED : unit.label(start),
        cut: index === -Infinity ? null : { by: times ? 'time' : 'row', start, end },
        rows: rows.length,
        data: () => Object.fromEntries(columns.map(([name, cells]) => [name, cells(rows)])),
      };
    });
}
