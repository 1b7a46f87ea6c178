import { InputError } from '../runtime/errors';
import { checkFileSize, checkRows, LIMITS, rowTooLong } from './limits';
import { isNested, objectBlock, type ColumnInfo, type RowBlock, type RowSource } from './row-source';
import { piecesOf, type ByteSource } from './source';

const [LINE_FEED, SPACE] = [10, 32];
const HAS_ODD_NUMBER = /[:[,]\s*-?(?:\d{16,20}\s*[,}]|NaN|Infinity)/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.eE+-]*|NaN|Infinity)/g;

/** Python writes NaN, which JSON lacks, and `JSON.parse` would round a 64-bit code. Both become strings. */
function withExactNumbers(line: string): string {
  if (!HAS_ODD_NUMBER.test(line)) return line;
  return line.replace(TOKEN, (token) => (/^-?(\d{16,20}|NaN|Infinity)$/.test(token) ? `"${token}"` : token));
}

export const parseLooseJson = (text: string): unknown => JSON.parse(withExactNumbers(text));

function parseLine(text: string, file: string, line: number): object {
  let value: unknown;
  try {
    value = parseLooseJson(text);
  } catch {
    value = undefined;
  }
  if (isNested(value) && !Array.isArray(value)) return value as object;
  const message = `Line ${line} of ${file} is not a whole JSON object; JSON Lines needs one on each line.`;
  throw new InputError(message, { file, line });
}

interface Lines {
  /** Those that are not blank, with their numbers. */
  texts: string[];
  lines: number[];
  /** The number of the line after them. */
  next: number;
}

/** `text` ends in a line break. A blank line costs one step, since a small archive can hold a hundred million. */
function linesIn(text: string, first: number): Lines {
  const found: Lines = { texts: [], lines: [], next: first };
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === LINE_FEED) found.next++;
    if (unit <= SPACE) continue;
    found.texts.push(text.slice(at, (at = text.indexOf('\n', at))));
    found.lines.push(found.next++);
  }
  return found;
}

async function* runsOfLines(source: ByteSource, isUnlimited: boolean): AsyncGenerator<Lines> {
  const decoder = new TextDecoder();
  let [rest, line, bytes] = ['', 1, 0];
  for await (const piece of piecesOf(source)) {
    const text = rest + decoder.decode(piece, { stream: true });
    const end = text.lastIndexOf('\n') + 1;
    const run = linesIn(text.slice(0, end), line);
    [rest, line] = [text.slice(end), run.next];
    if (rest.length > LIMITS.rowBytes) throw rowTooLong(source.name, line);
    if (!isUnlimited) {
      checkFileSize(source.name, source.size === Infinity ? (bytes += piece.length) : source.size);
      checkRows(source.name, line - 1, 1, Infinity);
    }
    yield run;
  }
  yield linesIn(`${rest}\n`, line);
}

/** One object on each line. The columns are all the keys, in order of first appearance. */
export function jsonLines(open: () => ByteSource, isSampled: boolean): RowSource {
  const { name } = open();
  const columns: ColumnInfo[] = [];
  async function* scan(): AsyncGenerator<RowBlock> {
    for await (const { texts, lines } of runsOfLines(open(), isSampled)) {
      const rows = texts.map((text, i) => parseLine(text, name, lines[i]));
      yield { ...objectBlock(rows, columns), lines };
    }
  }
  return { name, kind: 'jsonl', columns, scan };
}
