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

/** The conventions are the test file's, since new rows most likely come from where it did. */
export function saveReading(files: JoinedFiles, inputs: DataColumn[], missing: string[]): SavedReading {
  const joined = new Map(files.columns.map((column) => [column.name, column]));
  const columns = inputs.map((column): SavedColumn => {
    const { name } = column;
    if ('levels' in column) {
      const codes = [...new Set(column.codes.train)].sort((a, b) => a - b);
      return { name, levels: codes.map((code) => (code < 0 ? '' : column.levels[code])) };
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
