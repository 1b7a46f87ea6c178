// What Arrow's types mean as columns.
import type { DataType } from 'apache-arrow';
import { widenFloat32, type ColumnInfo } from '../row-source';
import { Precision, Type } from './libraries';

const TYPES: [ColumnInfo['type'], number[]][] = [
  ['number', [Type.Null, Type.Int, Type.Float, Type.Decimal, Type.Time, Type.Duration]],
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
};

export function columnType({ typeId, dictionary }: ArrowType): ColumnInfo['type'] {
  if (!dictionary) return TYPES.find(([, ids]) => ids.includes(typeId))?.[0] ?? 'nested';
  const inner = columnType(dictionary);
  return inner === 'number' || inner === 'string' ? 'category' : inner;
}

/** Times of day and durations become seconds; their units go up by thousands from the second. */
export function converterOf(type: ArrowType): ((value: unknown) => number) | undefined {
  const { typeId, precision, scale, unit } = type.dictionary ?? type;
  if (typeId === Type.Float && precision === Precision.SINGLE) return (value) => widenFloat32(Number(value));
  if (typeId === Type.Decimal) return (digits) => Number(`${String(digits)}e${-scale}`);
  return typeId === Type.Time || typeId === Type.Duration
    ? (count) => Number(count) / 1000 ** unit
    : undefined;
}
