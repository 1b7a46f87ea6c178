import { LIMITS } from '../limits';
import { piecesOf, readBytes, type ByteSource } from '../source';
import { streamedSource, type ByteStore } from '../streamed-source';
import type { FileFacts, OpenSettings } from '../table-source';
import { checkUtf8, decoderFor, UTF8 } from './decode';
import { readLayout, type Layout, type TextForm } from './layout';
import { requote } from './quoting';

const MARK = [0xef, 0xbb, 0xbf];

/** A file as UTF-8 with standard quotes. */
export interface CsvText {
  source: ByteSource;
  layout: Layout;
  /** Where the rows start. */
  start: number;
  facts: FileFacts;
}

async function* standardPieces(
  raw: ByteSource,
  { encoding, form, grammar }: Layout,
): AsyncGenerator<Uint8Array> {
  const [decoder, encoder] = [await decoderFor(encoding), new TextEncoder()];
  const rewrite = (text: string): { text: string; rest: string } =>
    (form.escapes ?? form.rowShape) ? requote(text, grammar.separator, form) : { text, rest: '' };
  let rest = '';
  for await (const piece of piecesOf(raw)) {
    const text = rest + decoder.write(piece);
    const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    const done = rewrite(text.slice(0, end));
    rest = done.rest + text.slice(end);
    yield encoder.encode(done.text);
    // A row past the limit is handed on as it is, for the scan to refuse.
    if (rest.length <= LIMITS.rowBytes) continue;
    yield encoder.encode(rest);
    rest = '';
  }
  const last = rewrite(rest);
  yield encoder.encode(last.text + last.rest);
}

/** The offset at which a line starts, counting from 1 after any byte order mark. */
async function offsetOfLine(source: ByteSource, line: number): Promise<number> {
  const head = await readBytes(source, 0, MARK.length);
  let [offset, previous] = [MARK.every((byte, i) => head[i] === byte) ? MARK.length : 0, 0];
  while (offset < source.size) {
    for (const byte of await readBytes(source, offset, 1 << 14)) {
      const endsPair = previous === 13 && byte === 10;
      if (line === 1 && !endsPair) return offset;
      if ((byte === 10 || byte === 13) && !endsPair) line--;
      previous = byte;
      offset++;
    }
  }
  return offset;
}

/** `store` holds the text where it has to be converted. */
export async function openText(
  raw: ByteSource,
  { format }: OpenSettings,
  store: ByteStore,
  known?: TextForm,
): Promise<CsvText> {
  const layout = await readLayout(raw, format, known);
  const { encoding, form, skippedLines, unitsLines } = layout;
  const isStandard = encoding === UTF8 && !form.escapes && !form.rowShape;
  const source = isStandard ? raw : streamedSource(raw, standardPieces(raw, layout), store);
  const start = await offsetOfLine(source, layout.dataLine);
  if (!format.encoding) checkUtf8(raw.name, await readBytes(source, 0, start), 1);
  return {
    source,
    layout,
    start,
    facts: { encoding, skippedLines, unitsLines, unclosedQuote: form.unclosedQuote },
  };
}
