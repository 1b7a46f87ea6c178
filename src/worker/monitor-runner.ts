import { historyInMemory } from '../core/monitor/history';
import type { MonitorOptions } from '../core/monitor/options';
import type { MonitorReport } from '../core/monitor/report';
import { InputError } from '../core/runtime/errors';
import { cutSource } from '../node/monitor-feed';
import { type MonitorContext, monitorFiles } from '../node/monitor-files';
import type { Service } from '../node/service';
import { writeWhole } from '../node/write-whole';

/** Runs one panel's monitor. With no history on disk it keeps one in memory, so that a run reads only what is new. */
export class MonitorRunner {
  private kept = { key: '', memory: historyInMemory() };

  constructor(private readonly service: Service) {}

  run(options: MonitorOptions, context: MonitorContext): Promise<MonitorReport> {
    const key = JSON.stringify({ ...options, failOn: [] });
    if (key !== this.kept.key) this.kept = { key, memory: historyInMemory() };
    return monitorFiles(this.service, options, { ...context, memory: this.kept.memory });
  }

  /** Writes the rows of a batch that was cut from a table, as JSON Lines. */
  async writeCut(options: MonitorOptions, name: string, path: string): Promise<null> {
    const source = await this.service.lend((lent) => cutSource(options, name, lent));
    if (!source || !('data' in source))
      throw new InputError(`The table no longer holds the rows of ${name}.`);
    await writeWhole([
      { path, chunks: jsonLines(Object.entries(source.data as Record<string, ArrayLike<unknown>>)) },
    ]);
    return null;
  }
}

/** JSON keeps the types that the whole table settled. */
function* jsonLines(columns: [name: string, cells: ArrayLike<unknown>][]): Generator<string> {
  for (let row = 0; row < columns[0][1].length; row++)
    yield `${JSON.stringify(Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])))}\n`;
}
