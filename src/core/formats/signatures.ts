import { hint, type Hint } from '../findings';
import { InputError, messageOf } from '../runtime/errors';
import type { TableKind } from './table-source';

export type FileKind = Exclude<TableKind, 'folder' | 'memory'>;

const SIGNATURES: [start: string, kind: FileKind][] = [
  ['ARROW1\0', 'arrow'],
  ['\xFF\xFF\xFF\xFF', 'arrow'],
  ['PK\x03\x04', 'xlsx'],
];

/** A header of text may start with these letters too. */
const PARQUET = /^PAR1[^\s -~]/;
/** An object at the start, or on a line of its own under comments or a banner. */
const JSON_LINES =
  /^(\xEF\xBB\xBF)?\s*\{\s*"[^"\n]*"\s*:|^(?!\s*\[\s*\{)[^]*\n\{\s*"[^"\n]*"\s*:.*(\}\r?\n|$)/;

const OTHER_FORMATS: [start: string, what: string][] = [
  ['\xD0\xCF\x11\xE0', 'an Excel workbook in the old .xls format, or one with a password'],
  ['\x1F\x8B', 'a gzip archive within another'],
  ['\x28\xB5\x2F\xFD', 'a Zstandard archive'],
  ['BZh91AY', 'a bzip2 archive'],
  ['\xFD7zXZ', 'an xz archive'],
  ['PARE\x00', 'an encrypted Parquet file'],
  ['FEA1\0', 'a Feather file of version 1'],
  ['Obj\x01', 'an Avro file'],
  ['\x80\x04\x95', 'a Python pickle'],
  ['\x80\x05\x95', 'a Python pickle'],
  ['%PDF-', 'a PDF document'],
  ['SQLite format 3\0', 'an SQLite database'],
  ['version https://git-lfs', 'a Git LFS pointer'],
];

export function notATable(file: string, what: string, hints?: Hint[]): InputError {
  const message = `${file} is ${what}, which cannot be read; save it as CSV, Parquet, Arrow, .xlsx or JSON Lines.`;
  return new InputError(message, { file, hints });
}

export const SIGNATURE_BYTES = 512;

/** Whether a file is Parquet or Arrow, whatever its name. */
export const hasTableSignature = (head: Uint8Array): boolean =>
  [PARQUET, /^ARROW1/].some((signature) => signature.test(String.fromCharCode(...head)));

/** A file's format by its first bytes; anything unknown is tried as delimited text. */
export function kindOfFile(file: string, head: Uint8Array): FileKind {
  const start = String.fromCharCode(...head);
  const other = OTHER_FORMATS.find(([signature]) => start.startsWith(signature));
  if (other) throw notATable(file, other[1]);
  if (PARQUET.test(start)) return 'parquet';
  const known = SIGNATURES.find(([signature]) => start.startsWith(signature));
  return known?.[1] ?? (JSON_LINES.test(start) ? 'jsonl' : 'csv');
}

/** Refuses text that is plainly something other than a table. */
export function checkIsText(file: string, head: string): void {
  const start = head.slice(0, 2048);
  let controls = 0;
  for (let i = 0; i < start.length; i++) {
    const unit = start.charCodeAt(i);
    if (unit < 9 || (unit > 13 && unit < 26)) controls++;
  }
  if (controls > start.length / 50)
    throw notATable(file, 'a binary file, or text whose encoding must be given', [hint('encoding')]);
  if (/^\s*<(!doctype html|html[\s>]|\?xml )/i.test(start)) throw notATable(file, 'an HTML or XML document');
  if (/^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:/.test(start)) throw notATable(file, 'a JSON document');
}

/** Runs a library's decoder. What it throws is the file's fault, and is told as such. */
export async function decoding<T>(file: string, format: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = messageOf(error)
      .replace(/\p{Cc}/gu, ' ')
      .replace(/\.$/, '');
    throw new InputError(`${file} cannot be read as ${format}, and may be damaged or cut short: ${cause}.`, {
      file,
    });
  }
}
