// The first pass over delimited text: it finds whole records, and any quoting that the head did not show.
import { InputError } from '../../runtime/errors';
import { LIMITS, quoteNeverClosed, rowTooLong } from '../limits';
import { prevailingKind } from '../readings';
import { readInto } from '../source';
import type { OpenSettings } from '../table-source';
import { checkUtf8, fromUtf8 } from './decode';
import { scanRecords, type Scan } from './kernel';
import type { TextForm } from './layout';
import { findSwallowedRows, guessEscapes } from './quoting';
import type { CsvText } from './text';

const CHUNK_BYTES = 1 << 20;

/** Whole records. `bytes` are valid until the next run is asked for. */
export interface RecordRun {
  bytes: Uint8Array;
  records: number;
  offset: number;
  line: number;
}

/** Ends a scan that has met another quoting, so that it can start again. */
class FormChanged extends Error {
  constructor(readonly form: TextForm) {
    super('The text must be scanned again.');
  }
}

function checkForm({ layout }: CsvText, bytes: Uint8Array, scan: Scan, line: number): void {
  const { form, grammar, samples } = layout;
  if (form.isFinal) return;
  const mayEscape = scan.hasOtherQuoting && !form.escapes;
  const maySwallow = scan.lines > scan.records && !form.rowShape;
  if (!mayEscape && !maySwallow) return;
  const text = fromUtf8(bytes);
  const escapes = mayEscape && guessEscapes(text, grammar.separator);
  if (escapes) throw new FormChanged({ ...form, escapes });
  if (!maySwallow) return;
  const valueColumns = [...samples.keys()].filter((j) =>
    ['number', 'date'].includes(prevailingKind(samples[j])),
  );
  const rowShape = { width: samples.length, valueColumns };
  const lines = findSwallowedRows(text, scan.records, grammar.separator, rowShape);
  if (lines)
    throw new FormChanged({
      ...form,
      rowShape,
      unclosedQuote: { line: line + lines[0], lastLine: line + lines[1] },
    });
}

function checkScan(file: string, scan: Scan, line: number, isLast: boolean, isLargest: boolean): void {
  const stopLine = line + scan.stopLine;
  if (scan.stop === 'zero-byte') {
    throw new InputError(`Line ${stopLine} of ${file} holds a zero byte: the file is binary or damaged.`, {
      file,
      line: stopLine,
    });
  }
  const inQuotes = scan.stop === 'inside-quotes';
  if (scan.stop === 'runaway-quote' || (inQuotes && isLast)) throw quoteNeverClosed(file, stopLine);
  if (scan.bytes === 0 && isLargest)
    throw inQuotes ? quoteNeverClosed(file, stopLine, true) : rowTooLong(file, line);
}

/** Every run of whole records, in order. Throws `FormChanged`. */
export async function* recordRuns(
  text: CsvText,
  { chunkBytes = CHUNK_BYTES, checkpoint, format }: OpenSettings,
): AsyncGenerator<RecordRun> {
  const { source, layout } = text;
  let buffer = new Uint8Array(Math.min(chunkBytes, source.size));
  for (let [offset, line] = [text.start, layout.dataLine]; offset < source.size;) {
    checkpoint?.();
    const bytes = await readInto(source, buffer, offset);
    const isLast = offset + bytes.length === source.size;
    const scan = scanRecords(bytes, layout.grammar.separator, isLast);
    checkForm(text, bytes, scan, line);
    checkScan(source.name, scan, line, isLast, buffer.length > LIMITS.rowBytes);
    const whole = bytes.subarray(0, scan.bytes);
    if (!scan.isAscii && !format.encoding) checkUtf8(source.name, whole, line);
    if (scan.bytes === 0) buffer = new Uint8Array(Math.min(2 * buffer.length, LIMITS.rowBytes + 2));
    else yield { bytes: whole, records: scan.records, offset, line };
    offset += scan.bytes;
    line += scan.lines;
  }
}

/** Calls `scan` again for as long as it ends in another form. Each form can change only once. */
export async function inSettledForm<T>(scan: (form?: TextForm) => Promise<T>, form?: TextForm): Promise<T> {
  try {
    return await scan(form);
  } catch (error) {
    if (!(error instanceof FormChanged)) throw error;
    return inSettledForm(scan, error.form);
  }
}
