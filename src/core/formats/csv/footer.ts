import { kindOf, prevailingKind } from '../readings';
import { readBytes } from '../source';
import type { Chunk, ChunkedFile } from './chunks';
import { fromUtf8 } from './decode';
import { countLineBreaks, readRecord } from './records';

const TAIL_BYTES = 1 << 16;
export const MOST_FOOTER_LINES = 30;
const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt|totale|totaal|total général|mean|average):?$/i;

/** Totals say so in a column where the first rows do not. A note is prose, alone on its line or after a label. */
export function footerKind(
  cells: string[],
  samples: string[][],
  linesBelow: number,
): 'totals' | 'note' | undefined {
  const filled = cells.filter((cell) => cell !== '');
  const column = cells.indexOf(filled[0]);
  const above = samples.at(column)?.slice(0, -1 - linesBelow) ?? [];
  if (above.length < 2 || above.includes(filled[0])) return undefined;
  if (TOTAL.test(filled[0])) return 'totals';
  if (samples.length < 2 || column > 0 || kindOf(filled[0]) !== 'word') return undefined;
  const isLabelled = /^(#|\*|(source|notes?|quelle)\b.*:)/i.test(filled[0]);
  const isShort = cells.length < samples.length;
  const isOverValues = prevailingKind(above) !== 'word' && (isShort || samples.length > 2);
  const isProse =
    /\s/.test(filled[0]) &&
    (isShort || (!above.slice(0, -MOST_FOOTER_LINES).some((cell) => /\s/.test(cell)) && samples.length > 2));
  if (filled.length === 1) return isLabelled || isOverValues || isProse ? 'note' : undefined;
  return isLabelled && filled.length < samples.length && filled.every((cell) => kindOf(cell) === 'word')
    ? 'note'
    : undefined;
}

/** Cuts totals and notes under the table off the chunks, and says where they were. */
export async function withoutFooter(file: ChunkedFile): Promise<ChunkedFile> {
  const { source, chunks, layout } = file;
  if (chunks.length === 0) return file;
  const from = Math.max(chunks[0].offset, source.size - TAIL_BYTES);
  const tail = await readBytes(source, from, TAIL_BYTES);
  const separator = layout.grammar.separator.charCodeAt(0);
  const found: { offset: number; kind: string }[] = [];
  for (let start = tail.length; found.length < MOST_FOOTER_LINES;) {
    const end = tail.subarray(0, start).findLastIndex((byte) => byte > 32 && byte !== separator) + 1;
    start = tail.subarray(0, end).findLastIndex((byte) => byte === 10 || byte === 13) + 1;
    const length = tail.subarray(end).findIndex((byte) => byte === 10 || byte === 13);
    const line = fromUtf8(tail.subarray(start, length < 0 ? undefined : end + length));
    const cells = readRecord(line, layout.grammar.separator).cells.map((cell) => cell.text.trim());
    const isOutsideQuotes = line.split('"').length % 2 === 1;
    const kind = start > 0 && isOutsideQuotes && footerKind(cells, layout.samples, found.length);
    if (!kind) break;
    found.unshift({ offset: from + start, kind });
  }
  if (found.length === 0 || found.length === MOST_FOOTER_LINES) return file;
  const at = chunks.findLastIndex((chunk) => chunk.offset <= found[0].offset);
  const cut: Chunk = { ...chunks[at], length: found[0].offset - chunks[at].offset };
  const lineAt = async (offset: number): Promise<number> =>
    cut.line + countLineBreaks(fromUtf8(await readBytes(source, cut.offset, offset - cut.offset)));
  const [first, second] = [found[0], found.at(1)];
  const totals =
    first.kind === 'totals' ? { offset: first.offset, line: await lineAt(first.offset) } : undefined;
  const notes = totals ? second : first;
  const facts = {
    ...file.facts,
    hasTotals: totals !== undefined,
    footerLine: notes && (await lineAt(notes.offset)),
  };
  return { ...file, chunks: [...chunks.slice(0, at), cut], totals, facts };
}
