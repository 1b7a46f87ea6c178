// What Arrow's types mean as columns. Parquet files note them too, where Parquet has no such type.
import type { DataType, Field } from 'apache-arrow';
import { widenFloat32, type ColumnInfo } from '../row-source';
import { IntervalUnit, Precision, Type } from './libraries';
import { periodStart } from './pandas';

const TYPES: [ColumnInfo['type'], number[]][] = [
  ['number', [Type.Null, Type.Int, Type.Float, Type.Decimal, Type.Time, Type.Duration, Type.Interval]],
  ['date', [Type.Date, Type.Timestamp]],
  ['string', [Type.Utf8, Type.LargeUtf8, Type.Utf8View]],
  ['category', [Type.Bool, Type.Binary, Type.LargeBinary, Type.BinaryView, Type.FixedSizeBinary]],
];

/** The members that only some types have. */
export type ArrowType = DataType & {
  dictionary?: ArrowType;
  precision?: number;
  scale: number;
  unit: number;
  timezone?: string | null;
};

function columnType({ typeId, dictionary }: ArrowType): ColumnInfo['type'] {
  if (!dictionary) return TYPES.find(([, ids]) => ids.includes(typeId))?.[0] ?? 'nested';
  const inner = columnType(dictionary);
  return inner === 'number' || inner === 'string' ? 'category' : inner;
}

export type Converter = (value: unknown) => number;

/** A month counts as 30 days, as in DuckDB and PostgreSQL. */
export const intervalSeconds = (months: number, days: number, seconds: number): number =>
  86_400 * (30 * months + days) + seconds;

function intervalOf([first, second, low, high]: Int32Array, unit: number): number {
  if (unit === IntervalUnit.YEAR_MONTH.valueOf()) return intervalSeconds(12 * first + second, 0, 0);
  if (unit === IntervalUnit.DAY_TIME.valueOf()) return intervalSeconds(0, first, second / 1000);
  return intervalSeconds(first, second, (high * 2 ** 32 + (low >>> 0)) / 1e9);
}

/** Times of day and durations become seconds; their units go up by thousands from the second. */
function converterOf(type: ArrowType): Converter | undefined {
  const { typeId, precision, scale, unit } = type.dictionary ?? type;
  if (typeId === Type.Float && precision === Precision.SINGLE) return (value) => widenFloat32(Number(value));
  if (typeId === Type.Interval) return (parts) => intervalOf(parts as Int32Array, unit);
  if (typeId === Type.Decimal) return (digits) => Number(`${String(digits)}e${-scale}`);
  return typeId === Type.Time || typeId === Type.Duration
    ? (count) => Number(count) / 1000 ** unit
    : undefined;
}

export interface TypedColumn extends ColumnInfo {
  /** From a stored value to a number, or to a date's milliseconds. */
  convert?: Converter;
}

export const isPeriod = ({ metadata }: Field): boolean =>
  metadata.get('ARROW:extension:name') === 'pandas.period';

export function columnOfField(field: Field): TypedColumn {
  // The format lets a field go without a name.
  const [name, { metadata }, type] = [(field.name as string | null) ?? '', field, field.type as ArrowType];
  if (!isPeriod(field))
    return { name, type: columnType(type), zone: type.timezone ?? undefined, convert: converterOf(type) };
  const { freq } = JSON.parse(metadata.get('ARROW:extension:metadata') ?? '') as { freq: string };
  const startOf = periodStart(freq);
  return { name, type: 'date', convert: (count) => startOf(Number(count)) };
}
