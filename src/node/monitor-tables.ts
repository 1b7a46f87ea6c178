// The library's tables in memory, as the options and the feed take them.
import type { Source, TableData } from '../core/formats/source';
import { InputError } from '../core/runtime/errors';
import { openSource } from './open-source';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;
const isNamed = (value: unknown): value is { name: unknown; table: unknown } =>
  isObject(value) &&
  'name' in value &&
  'table' in value &&
  Object.keys(value).length === 2 &&
  !Array.isArray(value.name);

/** A table in memory may have changed since the last call, so each is a new version. */
let tablesTaken = 0;

/** Gives each table a stand-in for its path in the options. */
export async function takeMonitorTables(
  options: unknown,
): Promise<{ named: unknown; given: Map<string, Source> }> {
  const given = new Map<string, Source>();
  if (!isObject(options)) return { named: options, given };
  const take = async (option: string, name: unknown, table: unknown): Promise<string> => {
    if (typeof name !== 'string' || name === '' || !(isObject(table) || typeof table === 'string'))
      throw new InputError(`Each table of the option "${option}" needs a name, and a path or rows.`);
    const version = `${option} ${++tablesTaken}`;
    const source =
      typeof table === 'string' ? await openSource(table) : { version, size: 0, data: table as TableData };
    given.set(version, Object.assign(source, { name }));
    return version;
  };
  const named = { ...options };
  for (const option of ['reference', 'labels', 'batches', 'testLabels']) {
    const value = options[option];
    if (!isObject(value)) continue;
    const items: unknown[] = Array.isArray(value) ? value : [value];
    const isList =
      ['batches', 'testLabels'].includes(option) &&
      items.every((item) => typeof item === 'string' || isNamed(item));
    named[option] = isList
      ? await Promise.all(
          items.map(async (item) => (isNamed(item) ? take(option, item.name, item.table) : item)),
        )
      : await take(option, option, value);
  }
  return { named, given };
}
