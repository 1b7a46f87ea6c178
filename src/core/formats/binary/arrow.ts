import type { AsyncRecordBatchStreamReader, Data, RecordBatch, Vector } from 'apache-arrow';
import { checkExpansion, LIMITS } from '../limits';
import { mapNumbers, type Cell, type RowBlock, type RowSource } from '../row-source';
import { decoding } from '../signatures';
import { readInto, type ByteSource } from '../source';
import { columnOfField, type ArrowType, type Converter } from './arrow-types';
import {
  compressionRegistry,
  CompressionType,
  decompressZstd,
  loadLz4,
  RecordBatchReader,
  Type,
} from './libraries';
import { pandasNotes, withRangeIndex } from './pandas';

/** The library keeps its codecs for all files, and leaves the expanded length in the 8 bytes before their input. */
async function setCodecs(): Promise<void> {
  const zstd = (bytes: Uint8Array, length: number): Uint8Array =>
    decompressZstd(bytes, new Uint8Array(length));
  for (const [type, expand] of [
    [CompressionType.LZ4_FRAME, await loadLz4()],
    [CompressionType.ZSTD, zstd],
  ] as const) {
    compressionRegistry.set(type, {
      decode(bytes) {
        const length = Number(new DataView(bytes.buffer).getBigUint64(bytes.byteOffset - 8, true));
        if (length > LIMITS.blockBytes) throw new Error('a column of one batch is over the limit on size');
        return expand(bytes, length);
      },
    });
  }
}

let codecsSet: Promise<void> | undefined;

/** The library reads at random only from what looks like one of Node's file handles. */
function openReader(source: ByteSource): Promise<AsyncRecordBatchStreamReader> {
  const handle = {
    fd: 0,
    stat: () => ({ size: source.size }),
    async read(buffer: Uint8Array, at: number, length: number, offset: number) {
      // A damaged length can send the library back, where it would go round for ever.
      if (offset < 0) throw new Error('a message has a negative length');
      return { buffer, bytesRead: (await readInto(source, buffer.subarray(at, at + length), offset)).length };
    },
    close: () => undefined,
  };
  return decoding(source.name, 'Arrow', async () => {
    await (codecsSet ??= setCodecs());
    return (await RecordBatchReader.from(handle as unknown as AsyncIterable<Uint8Array>)).open();
  });
}

/** The library trusts a batch's count of rows. */
function isCutShort({ typeId, length, stride, values, valueOffsets }: Data): boolean {
  const cells = (valueOffsets ?? values) as ArrayLike<unknown> | undefined;
  return cells !== undefined && cells.length < (typeId === Type.Bool ? length / 8 : length * stride);
}

/** `k` counts up from 0. A file is read by its footer's list, since the library's iterator never passes a damaged message. */
async function batchAt(reader: AsyncRecordBatchStreamReader, k: number): Promise<RecordBatch | undefined> {
  if (reader.footer && k === reader.numRecordBatches) return undefined;
  const batch = (reader.footer ? await reader.readRecordBatch(k) : (await reader.next()).value) as
    RecordBatch | null | undefined;
  if (reader.footer && !batch) throw new Error('a batch is missing');
  if (batch?.data.children.some(isCutShort)) throw new Error('a column has fewer values than rows');
  return batch ?? undefined;
}

function cellsOf(column: Vector<ArrowType>, convert?: Converter): ArrayLike<Cell> {
  const { type, nullCount, length } = column;
  const isPlain =
    nullCount === 0 && (type.typeId === Type.Int || (type.typeId === Type.Float && type.precision));
  const cells = (
    isPlain ? column.toArray() : Array.from({ length }, (_, i): unknown => column.get(i))
  ) as ArrayLike<Cell>;
  return convert ? mapNumbers(cells, convert) : cells;
}

/** Arrow's file format, which is Feather, and its stream format. A block is a record batch. */
export async function arrowRows(source: ByteSource): Promise<RowSource> {
  const { name } = source;
  const read = <T>(work: () => T | Promise<T>): Promise<T> => decoding(name, 'Arrow', work);
  async function* scan(): AsyncGenerator<RowBlock> {
    const reader = await openReader(source);
    for (let k = 0; ; k++) {
      const batch = await read(() => batchAt(reader, k));
      if (!batch) return;
      const { numRows: rows } = batch;
      const vectors = columns.map((_, j) => batch.getChildAt(j) as Vector<ArrowType>);
      checkExpansion(name, 8 * rows, LIMITS.blockBytes, 'write it in smaller batches');
      yield {
        rows,
        column: (j) => read(() => cellsOf(vectors[j], columns[j].convert)),
      };
    }
  }
  const { schema } = await openReader(source);
  const columns = await read(() => schema.fields.map(columnOfField));
  return read(() =>
    withRangeIndex({ name, kind: 'arrow', columns, scan }, pandasNotes(schema.metadata.get('pandas'))),
  );
}
