import { bytesSource, type Source } from '../core/formats/source';
import type { TableTotals } from '../core/formats/totals';

/** A path, or a frame that was handed over. */
export type Table = string | { frame: string; totals?: TableTotals };

export const nameOf = (table: Table): string => (typeof table === 'string' ? table : table.frame);

/** The client's frames, as Arrow's bytes. Each is named after its argument, which is what a message then says. */
export class Frames {
  private readonly held = new Map<string, Source>();
  private versions = 0;

  put(frame: string, name: string, bytes: Uint8Array): void {
    this.held.set(frame, bytesSource(name, bytes, `frame ${++this.versions}`));
  }

  has(name: string): boolean {
    return this.held.has(name);
  }

  /** Undefined for a path. */
  source(table: Table | undefined): Source | undefined {
    if (typeof table !== 'object') return undefined;
    const [source, { totals }] = [this.held.get(table.frame), table];
    return source && totals ? { ...source, totals, version: `${source.version}, counted` } : source;
  }
}
