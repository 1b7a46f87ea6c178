// A monitor's tables, as its options and feed take them.
import type { Source } from '../core/formats/source';
import { type MonitorOptions, monitorOptionsSchema, parseMonitorOptions } from '../core/monitor/options';
import { openSource } from '../node/open-source';
import { optionsOf } from './arguments';
import type { Frames, Table } from './frames';

/** A path may be given a name, by which a history then knows it. */
type Listed = Table | { path: string; name: string };

export interface MonitorQuestion {
  tables: { reference: Table; labels?: Table; batches: Listed[]; test_labels: Listed[] };
  options: Record<string, unknown>;
}

/** Each table that is `given` has a stand-in for its path in the options. */
export async function readMonitorQuestion(
  question: MonitorQuestion,
  frames: Frames,
): Promise<{ options: MonitorOptions; given: Map<string, Source> }> {
  const given = new Map<string, Source>();
  const pathOf = async (table: Listed): Promise<string> => {
    if (typeof table === 'string') return table;
    if ('frame' in table) {
      given.set(table.frame, frames.source(table) as Source);
      return table.frame;
    }
    const standIn = `${table.name}: ${table.path}`;
    given.set(standIn, Object.assign(await openSource(table.path), { name: table.name }));
    return standIn;
  };
  const paths: Record<string, string | string[]> = {};
  for (const [role, tables] of Object.entries<Listed | Listed[]>(question.tables))
    paths[role] = Array.isArray(tables) ? await Promise.all(tables.map(pathOf)) : await pathOf(tables);
  const options = parseMonitorOptions(optionsOf({ ...question.options, ...paths }, monitorOptionsSchema));
  return { options, given };
}
