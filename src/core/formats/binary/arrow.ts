import type { AsyncRecordBatchStreamReader, Data, Vector } from 'apache-arrow';
import { checkExpansion, LIMITS } from '../limits';
import { mapNumbers, type Cell, type RowBlock, type RowSource } from '../row-source';
import { decoding } from '../signatures';
import type { ByteSource } from '../source';
import { columnType, converterOf, type ArrowType } from './arrow-types';
import {
  compressionRegistry,
  CompressionType,
  decompressZstd,
  loadLz4,
  RecordBatchReader,
  Type,
} from './libraries';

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

/** The library reads at random only from what looks like one of Node's file handles. */
function openReader(source: ByteSource): Promise<AsyncRecordBatchStreamReader> {
  const handle = {
    fd: 0,
    stat: () => ({ size: source.size }),
    read: async (buffer: Uint8Array, at: number, length: number, offset: number) => ({
      buffer,
      bytesRead: await source.read(buffer.subarray(at, at + length), offset),
    }),
    close: () => undefined,
  };
  return decoding(source.name, 'Arrow', async () => {
    await setCodecs();
    return (await RecordBatchReader.from(handle as unknown as AsyncIterable<Uint8Array>)).open();
  });
}

/** The library trusts a batch's count of rows. */
function isCutShort({ typeId, length, stride, values, valueOffsets }: Data): boolean {
  const cells = (valueOffsets ?? values) as ArrayLike<unknown> | undefined;
  return cells !== undefined && cells.length < (typeId === Type.Bool ? length / 8 : length * stride);
}

function cellsOf(column: Vector<ArrowType>): ArrayLike<Cell> {
  const { type, nullCount, length } = column;
  const isPlain =
    nullCount === 0 && (type.typeId === Type.Int || (type.typeId === Type.Float && type.precision));
  const cells = (
    isPlain ? column.toArray() : Array.from({ length }, (_, i): unknown => column.get(i))
  ) as ArrayLike<Cell>;
  const convert = converterOf(type);
  return convert ? mapNumbers(cells, convert) : cells;
}

/** Arrow's file format, which is Feather, and its stream format. A block is a record batch. */
export async function arrowRows(source: ByteSource): Promise<RowSource> {
  const { name } = source;
  const read = <T>(work: () => T | Promise<T>): Promise<T> => decoding(name, 'Arrow', work);
  async function* scan(): AsyncGenerator<RowBlock> {
    const reader = await openReader(source);
    for (let next; !(next = await read(() => reader.next())).done;) {
      const batch = next.value;
      await read(() => {
        if (batch.data.children.some(isCutShort)) throw new Error('a column has fewer values than rows');
      });
      checkExpansion(name, 8 * batch.numRows, LIMITS.blockBytes, 'write it in smaller batches');
      yield {
        rows: batch.numRows,
        column: (j) => read(() => cellsOf(batch.getChildAt(j) as Vector<ArrowType>)),
      };
    }
  }
  const { schema } = await openReader(source);
  const columns = await read(() =>
    schema.fields.map((field) => ({ name: field.name, type: columnType(field.type as ArrowType) })),
  );
  return { name, kind: 'arrow', columns, scan };
}
