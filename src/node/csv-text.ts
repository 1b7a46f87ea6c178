import { indicesBetween } from '../core/numeric/buffers';

const ROWS_PER_CHUNK = 8192;
const PLAIN_NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
const FORMULA_START = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

export const quoted = (text: string): string =>
  /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;

/** A user's text as one cell. An apostrophe keeps a spreadsheet from running it; numbers stay as they are. */
export function textCell(text: string): string {
  return quoted(FORMULA_START.test(text) && !PLAIN_NUMBER.test(text) ? `'${text}` : text);
}

/** The shortest digits that read back as the same number; pandas, R and NumPy all read `inf`. */
export function numberCell(value: number): string {
  if (Number.isFinite(value)) return String(value);
  if (Number.isNaN(value)) return '';
  return value > 0 ? 'inf' : '-inf';
}

export interface FileRows {
  /** The line of each data row of the file. */
  lines: Uint32Array;
  /** For a sample: each row's index in the whole file. */
  rowNumbers?: Float64Array;
  ids: { name: string; values: string[] }[];
}

/** A table that joins back to a file: `row`, `line`, its id columns, then `names`, with `cellsOf` each row in `order`. */
export function* joinableCsv(
  { lines, rowNumbers, ids }: FileRows,
  names: string[],
  cellsOf: (fileRow: number) => string,
  order: Uint32Array = indicesBetween(0, lines.length),
): Generator<string> {
  const idNames = ids.map(({ name }) => (['row', 'line', ...names].includes(name) ? `${name}_id` : name));
  const header = ['row', 'line', ...idNames, ...names];
  yield `${header.map(textCell).join(',')}\n`;
  for (let start = 0; start < order.length; start += ROWS_PER_CHUNK) {
    let chunk = '';
    for (const row of order.subarray(start, start + ROWS_PER_CHUNK)) {
      chunk += `${rowNumbers?.[row] ?? row},${lines[row]},`;
      for (const { values } of ids) chunk += `${textCell(values[row])},`;
      chunk += `${cellsOf(row)}\n`;
    }
    yield chunk;
  }
}
