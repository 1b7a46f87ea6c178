import { InputError } from '../../runtime/errors';
import type { FormatOverrides } from '../../options';
import { checkWidth, LIMITS, quoteNeverClosed, rowTooLong } from '../limits';
import { checkIsText } from '../signatures';
import { joinBytes, readBytes, type ByteSource } from '../source';
import type { FileFacts } from '../table-source';
import { findColumns, type Columns } from './columns';
import { decoderFor, DETECTED_BYTES, detectEncoding, UTF8 } from './decode';
import { FEWEST_HEAD_ROWS, headRows, type HeadText, type TextRow } from './head';
import type { Grammar } from './kernel';
import { guessEscapes, requote, type Quoting } from './quoting';
import { countLineBreaks } from './records';
import { checkNotSpaced, declaredSeparator, guessSeparator, SEPARATOR_CHARACTERS } from './separator';

/** How a file's quotes differ from the standard. */
export interface TextForm extends Quoting, Pick<FileFacts, 'unclosedQuote'> {
  /** The text has been scanned before, and is known to be standard. */
  isFinal?: boolean;
}

/** What a file's head says about how to read the rest. */
export interface Layout extends Columns {
  encoding: string;
  form: TextForm;
  grammar: Grammar;
}

const FIRST_HEAD_BYTES = 1 << 16;

/** Past a `sep=` line, or at the line that the user gave for the header. */
function startOfTable(text: string, whole: boolean, headerLine = 0): HeadText {
  const declared = declaredSeparator(text);
  if (headerLine === 0) return { text, whole, start: declared?.length ?? 0, line: declared ? 2 : 1 };
  const lineBreak = /\r\n?|\n/g;
  for (let line = 1; line < headerLine; line++) {
    if (!lineBreak.test(text)) return { text, whole, start: text.length, line };
  }
  return { text, whole, start: lineBreak.lastIndex, line: headerLine };
}

function noRows(file: string, head: HeadText, headerLine?: number): InputError {
  if (!head.whole) {
    const rest = head.text.slice(head.start);
    return rowTooLong(file, head.line + countLineBreaks(rest.slice(0, Math.max(0, rest.search(/\S/)))));
  }
  if (!headerLine || head.text.trim() === '') return new InputError(`${file} is empty.`, { file });
  return new InputError(`${file} has no header on line ${headerLine} or after it.`, { file });
}

/** Each of the header's lines as written, bare and fully quoted, since joined files may differ in that. */
function packHeaders(text: string, rows: TextRow[], separator: string): Uint8Array {
  const lines = rows.flatMap(({ texts, record: { start, cells } }) => [
    text.slice(start, cells[cells.length - 1].end),
    texts.join(separator),
    texts.map((cell) => `"${cell}"`).join(separator),
  ]);
  const encoded = [...new Set(lines)]
    .filter((line) => !/[\r\n]/.test(line))
    .map((line) => new TextEncoder().encode(line));
  return joinBytes(encoded.flatMap((bytes) => [new Uint8Array(Uint32Array.of(bytes.length).buffer), bytes]));
}

function standardized(text: string, separator: string, form: TextForm): string {
  if (!form.escapes && !form.rowShape) return text;
  const { text: rewritten, rest } = requote(text, separator, form);
  return rewritten + rest;
}

/** Reads as little of a file as will show its encoding, separator, quoting and header. */
export async function readLayout(
  source: ByteSource,
  format: FormatOverrides,
  known: TextForm = {},
): Promise<Layout> {
  const file = source.name;
  const given = format.encoding?.toLowerCase().replace(/^utf-?8(-sig)?$/, UTF8);
  const encoding = given ?? (await detectEncoding(await readBytes(source, 0, DETECTED_BYTES)));
  for (let length = FIRST_HEAD_BYTES; ; length *= 4) {
    const bytes = await readBytes(source, 0, length);
    const whole = bytes.length === source.size;
    const written = (await decoderFor(encoding)).write(bytes);
    checkIsText(file, written);
    const separator =
      format.separator ??
      declaredSeparator(written)?.name ??
      guessSeparator(startOfTable(written, whole, format.header));
    const character = SEPARATOR_CHARACTERS[separator];
    const form = { ...known, escapes: known.escapes ?? guessEscapes(written, character) };
    const text = standardized(written, character, form);
    const head = startOfTable(text, whole, format.header);
    const { rows, isGivenUp } = headRows(head, character);
    if (rows.length > 0) checkWidth(file, rows[0].texts.length);
    if (rows.length < FEWEST_HEAD_ROWS && !head.whole && !isGivenUp && length <= LIMITS.rowBytes) continue;
    if (rows.length === 0 && isGivenUp)
      throw new InputError(`${file} starts with thousands of blank rows, and seems to be empty.`, { file });
    if (rows.length === 0) throw noRows(file, head, format.header);
    const openQuote = rows.at(-1)?.record.openQuote;
    if (openQuote !== undefined) throw quoteNeverClosed(file, openQuote);
    const { headerRows, ...columns } = findColumns(rows, format.header, text);
    checkWidth(file, columns.headings.length);
    if (!format.separator) checkNotSpaced(file, columns.samples);
    const grammar = { separator: character, headers: packHeaders(text, headerRows, character) };
    return { ...columns, separator, encoding, form, grammar };
  }
}
