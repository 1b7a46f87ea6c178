// Records from decoded text, for a file's head and for single rows. kernels/csv.ts reads the same grammar.
import type { TextRange } from '../findings';

export interface Cell {
  /** Without its quotes, but with any padding. */
  text: string;
  /** Where it stands in the decoded text, quotes included. */
  start: number;
  end: number;
}

export interface TextRecord {
  cells: Cell[];
  start: number;
  /** Where the next record starts. */
  next: number;
  /** From 1. */
  line: number;
  /** The line on which a quote opens that the text never closes. */
  openQuote?: number;
}

const LINE_BREAK = /\r\n?|\n/g;

export const countLineBreaks = (text: string): number => text.match(LINE_BREAK)?.length ?? 0;

/** The quote that closes the one at `opening`, or -1. */
function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

function openingQuote(text: string, start: number): number {
  while (text[start] === ' ') start++;
  return text[start] === '"' ? start : -1;
}

/** A cell's text from its characters in the file. A stray quote is one that RFC 4180 does not allow. */
export function unquote(raw: string): { text: string; stray: boolean } {
  const opening = openingQuote(raw, 0);
  if (opening < 0) return { text: raw, stray: raw.includes('"') };
  const closing = closingQuote(raw, opening);
  if (closing < 0 || raw.slice(closing + 1).trim() !== '') return { text: raw, stray: true };
  return { text: raw.slice(opening + 1, closing).replaceAll('""', '"'), stray: false };
}

function readRecord(text: string, start: number, line: number, separator: string, most: number): TextRecord {
  const record: TextRecord = { cells: [], start, next: text.length, line };
  const cellEnd = new RegExp(`[${separator}\r\n]|$`, 'g');
  for (let at = start; record.cells.length <= most; at++) {
    const opening = openingQuote(text, at);
    const closing = opening < 0 ? at : closingQuote(text, opening);
    if (closing < 0) record.openQuote = line + countLineBreaks(text.slice(start, at));
    cellEnd.lastIndex = closing < 0 ? text.length : closing;
    const end = cellEnd.exec(text)?.index ?? text.length;
    const raw = text.slice(at, end);
    record.cells.push({ text: opening < 0 ? raw : unquote(raw).text, start: at, end });
    at = end;
    if (text[at] === separator) continue;
    record.next = Math.min(text.length, at + (text.startsWith('\r\n', at) ? 2 : 1));
    break;
  }
  return record;
}

/** Every record from `start` on, blank ones too. One with more than `mostCells` is cut short and is the last. */
export function* readRecords(
  text: string,
  separator: string,
  { start = 0, line = 1, mostCells = Infinity } = {},
): Generator<TextRecord, void> {
  while (start < text.length) {
    const record = readRecord(text, start, line, separator, mostCells);
    yield record;
    line += countLineBreaks(text.slice(start, record.next));
    start = record.next;
  }
}

/** The editor's range for the characters from `start` to `end` of a record. */
export function rangeIn(text: string, record: TextRecord, start: number, end: number): TextRange {
  const position = (at: number): [line: number, column: number] => {
    const lines = text.slice(record.start, at).split(LINE_BREAK);
    return [record.line - 2 + lines.length, lines[lines.length - 1].length];
  };
  const [[startLine, startColumn], [endLine, endColumn]] = [position(start), position(end)];
  return { startLine, startColumn, endLine, endColumn };
}
