import type { Field } from 'apache-arrow';
import type { AsyncBuffer, SchemaElement, SchemaTree } from 'hyparquet';
import { checkExpansion, LIMITS } from '../limits';
import {
  mapNumbers,
  widenFloat32,
  type Cell,
  type ColumnInfo,
  type RowBlock,
  type RowSource,
} from '../row-source';
import { decoding } from '../signatures';
import { readBytes, type ByteSource } from '../source';
import {
  columnOfField,
  intervalSeconds,
  isPeriod,
  type ArrowType,
  type Converter,
  type TypedColumn,
} from './arrow-types';
import {
  compressors,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  RecordBatchReader,
  Type,
} from './libraries';
import { pandasNotes, withRangeIndex } from './pandas';

const MILLISECONDS_IN_DAY = 86_400_000;
const PER_SECOND: Partial<Record<string, number>> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
const NESTED = ['JSON', 'BSON', 'GEOMETRY', 'GEOGRAPHY', 'VARIANT'];

/** The whole milliseconds are split off first, since the count itself may be past 2⁵³. */
const milliseconds = (count: bigint, per: bigint): number =>
  Number(count / per) + Number(count % per) / Number(per);

const parsers = {
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (count: bigint) => milliseconds(count, 1000n),
  timestampFromNanoseconds: (count: bigint) => milliseconds(count, 1_000_000n),
  dateFromDays: (days: number) => days * MILLISECONDS_IN_DAY,
};

function typeOf({ element, children }: SchemaTree): ColumnInfo['type'] {
  const meaning = element.logical_type?.type ?? element.converted_type ?? '';
  if (children.length > 0 || element.repetition_type === 'REPEATED' || NESTED.includes(meaning))
    return 'nested';
  if (element.type === 'INT96' || /^(DATE|TIMESTAMP)/.test(meaning)) return 'date';
  if (['DECIMAL', 'FLOAT16', 'INTERVAL'].includes(meaning)) return 'number';
  if (element.type === 'BYTE_ARRAY') return 'string';
  return element.type === 'BOOLEAN' || element.type === 'FIXED_LEN_BYTE_ARRAY' ? 'category' : 'number';
}

/** Times of day and intervals become seconds. */
function converterFor({
  type,
  logical_type: logical,
  converted_type: converted,
}: SchemaElement): Converter | undefined {
  if (type === 'FLOAT') return (value) => widenFloat32(Number(value));
  if (converted === 'INTERVAL') {
    return (bytes) => {
      const [months, days, millis] = new Int32Array((bytes as Uint8Array).slice().buffer);
      return intervalSeconds(months, days, (millis >>> 0) / 1000);
    };
  }
  const perSecond =
    PER_SECOND[logical?.type === 'TIME' ? logical.unit : (converted?.replace(/^TIME_/, '') ?? '')];
  return perSecond === undefined ? undefined : (value) => Number(value) / perSecond;
}

/** The library refuses an interval, but gives the bytes of a column with no meaning. */
const asBytes = (element: SchemaElement): SchemaElement =>
  element.converted_type === 'INTERVAL'
    ? { ...element, converted_type: undefined, logical_type: undefined }
    : element;

/** pyarrow and Polars add Arrow's schema. It may hold a type that the library does not know. */
function arrowFields(base64?: string): Field[] {
  try {
    const bytes = Uint8Array.from(atob(base64 ?? ''), (character) => character.charCodeAt(0));
    return RecordBatchReader.from(bytes).open().schema.fields;
  } catch {
    return [];
  }
}

/** Durations, periods, zones and categoricals are known only from the writer's notes. */
function columnOf(node: SchemaTree, field: Field | undefined, isCategorical: boolean): TypedColumn {
  const [type, { name }] = [typeOf(node), node.element];
  const noted = field && columnOfField(field);
  if (noted && type === 'number' && (isPeriod(field) || (field.type as ArrowType).typeId === Type.Duration))
    return noted;
  return {
    name,
    type: isCategorical && type !== 'date' ? 'category' : type,
    zone: noted?.zone,
    convert: converterFor(node.element),
  };
}

/** A block is a row group. Its columns are decoded one at a time, and only on demand. */
export async function parquetRows(source: ByteSource): Promise<RowSource> {
  const { name } = source;
  const file: AsyncBuffer = {
    byteLength: source.size,
    slice: async (start, end = source.size) =>
      (await readBytes(source, start, end - start)).buffer as ArrayBuffer,
  };
  const { metadata, columns, pandas } = await decoding(name, 'Parquet', async () => {
    const stored = await parquetMetadataAsync(file);
    const noted = (key: string): string | undefined =>
      stored.key_value_metadata?.find((entry) => entry.key === key)?.value;
    const pandas = pandasNotes(noted('pandas'));
    const fields = new Map(arrowFields(noted('ARROW:schema')).map((field) => [field.name, field]));
    const types = new Map(pandas.columns?.map((column) => [column.field_name, column.pandas_type]));
    const columns = parquetSchema(stored).children.map((node) =>
      columnOf(node, fields.get(node.element.name), types.get(node.element.name) === 'categorical'),
    );
    return { metadata: { ...stored, schema: stored.schema.map(asBytes) }, columns, pandas };
  });

  function* scan(mostRows = Infinity): Generator<RowBlock> {
    for (const group of metadata.row_groups) {
      const rows = Math.min(Number(group.num_rows), mostRows);
      const sizes = group.columns.map((chunk) => Number(chunk.meta_data?.total_uncompressed_size ?? 0));
      checkExpansion(name, Math.max(8 * rows, ...sizes), LIMITS.blockBytes, 'write it in smaller row groups');
      const ofGroup = { ...metadata, num_rows: group.num_rows, row_groups: [group] };
      const read = async (j: number): Promise<ArrayLike<Cell>> => {
        const { name: column, convert } = columns[j];
        const reader = await parquetScan({
          file,
          metadata: ofGroup,
          columns: [column],
          compressors,
          parsers,
        });
        const cells: ArrayLike<Cell> = await reader.readColumn({ column, rowStart: 0, rowEnd: rows });
        if (cells.length < rows) throw new Error(`the column ${column} has too few values`);
        return convert ? mapNumbers(cells, convert) : cells;
      };
      yield { rows, column: (j) => decoding(name, 'Parquet', () => read(j)) };
      mostRows -= rows;
    }
  }
  const rows = metadata.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
  return withRangeIndex({ name, kind: 'parquet', columns, rows, scan }, pandas);
}
