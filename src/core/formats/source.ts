// Where a table's bytes or values come from. The shells supply these; the core never opens a file.
import { InputError } from '../runtime/errors';
import type { TableTotals } from './totals';

interface Named {
  /** For messages: the file's name, without its folder. */
  name: string;
  /** Differs between files, and changes whenever the bytes do. */
  version: string;
  /** In bytes. For a stream, `Infinity` until its end has been read. */
  readonly size: number;
  /** Where these rows are an engine's sample of a larger table. */
  totals?: TableTotals;
}

/** A file's bytes, read a piece at a time. */
export interface ByteSource extends Named {
  /** Fills `target` from `offset` on, and gives the count, which is short only at the end of the file. */
  read(target: Uint8Array, offset: number): Promise<number>;
}

interface GzipSource extends Named {
  /** The inflated bytes, once through. */
  inflate(): AsyncIterable<Uint8Array>;
  /** The inflated bytes, kept so that they can be read again. */
  unpack(): ByteSource;
}

export type FileSource = ByteSource | GzipSource;

export interface FolderSource extends Named {
  /** `keys` are the columns that the part's path gives, as in `year=2024/`. */
  parts: { source: FileSource; keys: Map<string, string> }[];
  /** The paths of the files that do not look like tables. */
  skipped?: string[];
}

/** Rows as objects, or columns by name. */
export type TableData = readonly object[] | Readonly<Record<string, ArrayLike<unknown>>>;

export interface MemorySource extends Named {
  data: TableData;
}

export type Source = FileSource | FolderSource | MemorySource;

export interface Sources {
  train: Source;
  test?: Source;
  labels?: Source;
  testLabels?: Source;
  /** The most cells that one table may hold, where a shell has less memory than `LIMITS` assumes. */
  cellLimit?: number;
}

export function bytesSource(name: string, bytes: Uint8Array, version: string): ByteSource {
  return {
    name,
    version,
    size: bytes.length,
    read(target: Uint8Array, offset: number): Promise<number> {
      const piece = bytes.subarray(offset, offset + target.length);
      target.set(piece);
      return Promise.resolve(piece.length);
    },
  };
}

/** Fills `target`, or as much of it as the source has bytes for. */
export async function readInto(source: ByteSource, target: Uint8Array, offset: number): Promise<Uint8Array> {
  const room = (): Uint8Array => target.subarray(0, Math.max(0, source.size - offset));
  if (room().length === 0 || (await source.read(room(), offset)) === room().length) return room();
  throw new InputError(`${source.name} changed while it was being read.`, { file: source.name });
}

/** Up to `length` bytes from `offset` on. */
export function readBytes(source: ByteSource, offset: number, length: number): Promise<Uint8Array> {
  return readInto(source, new Uint8Array(Math.max(0, Math.min(length, source.size - offset))), offset);
}

const PIECE_BYTES = 1 << 20;

export async function* piecesOf(source: ByteSource, pieceBytes = PIECE_BYTES): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < source.size; offset += pieceBytes) {
    yield await readBytes(source, offset, pieceBytes);
  }
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((total, piece) => total + piece.length, 0));
  pieces.reduce((offset, piece) => (bytes.set(piece, offset), offset + piece.length), 0);
  return bytes;
}
