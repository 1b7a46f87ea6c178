import type { AsyncBuffer, FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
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
import { compressors, parquetMetadataAsync, parquetScan, parquetSchema } from './libraries';

const MILLISECONDS_IN_DAY = 86_400_000;
const PER_SECOND: Partial<Record<string, number>> = {
  MILLIS: 1e3,
  MICROS: 1e6,
  NANOS: 1e9,
  ms: 1e3,
  us: 1e6,
  ns: 1e9,
};
const NESTED = ['JSON', 'BSON', 'INTERVAL', 'GEOMETRY', 'GEOGRAPHY', 'VARIANT'];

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
  if (meaning === 'DECIMAL' || meaning === 'FLOAT16') return 'number';
  if (element.type === 'BYTE_ARRAY') return 'string';
  return element.type === 'BOOLEAN' || element.type === 'FIXED_LEN_BYTE_ARRAY' ? 'category' : 'number';
}

/** What pandas notes of the columns that Parquet has no type for, such as `categorical` or `timedelta64[ns]`. */
function pandasTypes({ key_value_metadata: entries }: FileMetaData): Map<string, string> {
  const { columns = [] } = JSON.parse(entries?.find(({ key }) => key === 'pandas')?.value ?? '{}') as {
    columns?: { field_name: string; pandas_type: string; numpy_type: string }[];
  };
  return new Map(columns.map((column) => [column.field_name, `${column.pandas_type} ${column.numpy_type}`]));
}

/** Times of day and durations become seconds. */
function converterFor(element: SchemaElement, pandasType = ''): ((value: number) => number) | undefined {
  if (element.type === 'FLOAT') return widenFloat32;
  const { logical_type: logical, converted_type: converted = '' } = element;
  const unit =
    logical?.type === 'TIME'
      ? logical.unit
      : /(?<=^TIME_|timedelta64\[)\w+/.exec(`${converted} ${pandasType}`)?.[0];
  const perSecond = PER_SECOND[unit ?? ''];
  return perSecond === undefined ? undefined : (value) => value / perSecond;
}

/** A block is a row group. Its columns are decoded one at a time, and only on demand. */
export async function parquetRows(source: ByteSource): Promise<RowSource> {
  const { name } = source;
  const file: AsyncBuffer = {
    byteLength: source.size,
    slice: async (start, end = source.size) =>
      (await readBytes(source, start, end - start)).buffer as ArrayBuffer,
  };
  const { metadata, fields, ofPandas } = await decoding(name, 'Parquet', async () => {
    const metadata = await parquetMetadataAsync(file);
    return { metadata, fields: parquetSchema(metadata).children, ofPandas: pandasTypes(metadata) };
  });
  const columns = fields.map((field): ColumnInfo => {
    const [type, { name: column }] = [typeOf(field), field.element];
    const isCategory = type !== 'date' && ofPandas.get(column)?.startsWith('categorical');
    return { name: column, type: isCategory ? 'category' : type };
  });

  function* scan(mostRows = Infinity): Generator<RowBlock> {
    for (const group of metadata.row_groups) {
      const rows = Math.min(Number(group.num_rows), mostRows);
      const sizes = group.columns.map((chunk) => Number(chunk.meta_data?.total_uncompressed_size ?? 0));
      checkExpansion(name, Math.max(8 * rows, ...sizes), LIMITS.blockBytes, 'write it in smaller row groups');
      const ofGroup = { ...metadata, num_rows: group.num_rows, row_groups: [group] };
      const read = async (j: number): Promise<ArrayLike<Cell>> => {
        const column = columns[j].name;
        const reader = await parquetScan({
          file,
          metadata: ofGroup,
          columns: [column],
          compressors,
          parsers,
        });
        const cells: ArrayLike<Cell> = await reader.readColumn({ column, rowStart: 0, rowEnd: rows });
        if (cells.length < rows) throw new Error(`the column ${column} has too few values`);
        const convert = converterFor(fields[j].element, ofPandas.get(column));
        return convert ? mapNumbers(cells, (cell) => convert(Number(cell))) : cells;
      };
      yield { rows, column: (j) => decoding(name, 'Parquet', () => read(j)) };
      mostRows -= rows;
    }
  }
  const rows = metadata.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
  return { name, kind: 'parquet', columns, rows, scan };
}
