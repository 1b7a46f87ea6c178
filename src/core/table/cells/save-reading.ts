// Writes a `SavedReading`, and checks one that is read back.
import * as v from 'valibot';
import { DATE_ORDERS, DECIMAL_MARKS } from '../../options';
import type { DataColumn } from '../dataset';
import type { JoinedFiles } from '../files';
import { fullPercent } from './percent';
import type { SavedColumn, SavedReading } from './saved-reading';

const savedColumnSchema = v.object({
  name: v.string(),
  way: v.optional(v.picklist([...DECIMAL_MARKS, ...DATE_ORDERS])),
  unit: v.optional(v.string()),
  fullPercent: v.optional(v.number()),
  lastYear: v.optional(v.number()),
  levels: v.optional(v.array(v.string())),
});

export const savedReadingSchema = v.object({
  separator: v.optional(v.string()),
  encoding: v.optional(v.string()),
  missing: v.array(v.string()),
  columns: v.array(savedColumnSchema),
}) satisfies v.GenericSchema<unknown, SavedReading>;

/** Indexed by code + 1. */
function usedCodes(codes: Int32Array, levels: number): Uint8Array {
  const isUsed = new Uint8Array(levels + 1);
  for (let i = 0; i < codes.length; i++) isUsed[codes[i] + 1] = 1;
  return isUsed;
}

/** The conventions are the test file's, since new rows most likely come from where it did. */
export function saveReading(files: JoinedFiles, inputs: DataColumn[], missing: string[]): SavedReading {
  const joined = new Map(files.columns.map((column) => [column.name, column]));
  const columns = inputs.map((column): SavedColumn => {
    const { name } = column;
    if ('levels' in column) {
      const isUsed = usedCodes(column.codes.train, column.levels.length);
      return { name, levels: ['', ...column.levels].filter((_, place) => isUsed[place]) };
    }
    const own = joined.get(name);
    const cells = [...(own?.cells.values() ?? [])].at(-1);
    if (!cells || !('reading' in cells)) return { name };
    const { way, unit }: Pick<SavedColumn, 'way' | 'unit'> = cells.reading;
    const full = [...(own?.cells ?? [])].map(([slot, each]) => fullPercent(slot, each)).find(Boolean);
    return column.type === 'date'
      ? { name, way, lastYear: own?.lastYear }
      : { name, way, ...(unit && { unit }), ...(full && { fullPercent: full }) };
  });
  const { head, source } = (files.test ?? files.train).table;
  return { separator: head.separator, encoding: source.facts.encoding, missing, columns };
}
