import { InputError } from '../runtime/errors';
import { hint } from '../findings';
import { formatCount } from '../format';

const MEGABYTE = 2 ** 20;

export const LIMITS = {
  /** Offsets into a file are kept in 32 bits. */
  fileBytes: 4000 * MEGABYTE,
  rowBytes: 8 * MEGABYTE,
  /** What a library decodes at once: an Arrow batch, or a column of a Parquet row group. */
  blockBytes: 2000 * MEGABYTE,
  /** A workbook's XML, which is parsed whole; a string holds at most 512 MB. */
  workbookBytes: 500 * MEGABYTE,
  columns: 10_000,
  rows: 50_000_000,
  cells: 500_000_000,
  /** A column with more different values than this is text. */
  levels: 100_000,
};

/** The sample that a refusal offers. It stays small in a wide table, since it is held as text or objects. */
const OFFERED = { rows: 200_000, cells: 20_000_000 };

const megabytes = (bytes: number): string => `${formatCount(Math.ceil(bytes / MEGABYTE))} MB`;

function tooLarge(file: string, how: string, width = 1): InputError {
  const sample = Math.min(OFFERED.rows, Number((OFFERED.cells / width).toPrecision(1)));
  const fix = { title: `Analyze a sample of ${formatCount(sample)} rows`, options: { sample } };
  const hints = [hint('sample', sample)];
  return new InputError(`${file} ${how}; analyse a sample of its rows.`, { file, fix, hints });
}

export function checkFileSize(file: string, bytes: number, verb = 'holds'): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw tooLarge(file, `${verb} ${megabytes(bytes)}, over the limit of ${megabytes(LIMITS.fileBytes)}`);
}

export function checkWidth(file: string, width: number): void {
  if (width <= LIMITS.columns) return;
  throw new InputError(`${file} has more than the limit of ${formatCount(LIMITS.columns)} columns.`, {
    file,
  });
}

export function checkRows(file: string, rows: number, width: number, cellLimit = LIMITS.cells): void {
  const over = (limit: number, what: string): InputError =>
    tooLarge(file, `has more than the limit of ${formatCount(limit)} ${what}`, width);
  if (rows > LIMITS.rows) throw over(LIMITS.rows, 'rows');
  if (rows * width > cellLimit) throw over(cellLimit, 'cells');
}

/** For what is decoded whole, so that no sample would help. */
export function checkExpansion(file: string, bytes: number, limit: number, remedy: string): void {
  if (bytes <= limit) return;
  throw new InputError(
    `${file} expands to ${megabytes(bytes)} at once, over the limit of ${megabytes(limit)}; ${remedy}.`,
    { file },
  );
}

export function rowTooLong(file: string, line: number): InputError {
  return new InputError(
    `Line ${line} of ${file} is longer than ${megabytes(LIMITS.rowBytes)}, the limit for a row and for a cell.`,
    { file, line },
  );
}

export function quoteNeverClosed(file: string, line: number, atLimit = false): InputError {
  const how = atLimit
    ? `is not closed within ${megabytes(LIMITS.rowBytes)}, the limit for a row and for a cell`
    : 'is never closed';
  return new InputError(`The quote that opens on line ${line} of ${file} ${how}.`, { file, line });
}
