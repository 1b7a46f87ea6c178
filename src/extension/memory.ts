// What the workspace remembers between windows.
import type { Options } from '../core/options';
import { parseOptions } from '../core/parse-options';
import { InputError } from '../core/runtime/errors';
import { sameOptions } from './option-changes';

const RECENT_KEY = 'recentAnalyses';
const TABS_KEY = 'openTabs';
/** Written by version 0.1: the options that changed while a panel was hidden, by those that it saw last. */
const UNSEEN_KEY = 'unseenChanges';
const MOST_REMEMBERED = 100;

export interface Store {
  get<T>(key: string, fallback: T): T;
  update(key: string, value: unknown): PromiseLike<void>;
}

export interface OpenTab {
  label: string;
  options: Options;
}

/** Parsing gives stored options the defaults of those added since. One that a later version wrote is left out. */
function readOptions(stored: unknown): Options[] {
  try {
    return [withoutLabels(parseOptions(stored))];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Entered labels are kept by `LabelStore` alone, which knows the rows that they belong to. */
const withoutLabels = (options: Options): Options => ({ ...options, enteredLabels: [] });

export class Memory {
  constructor(private readonly store: Store) {}

  /** The options of recent analyses, newest first, one for each ordered pair of files. */
  get recent(): Options[] {
    return this.store.get<unknown[]>(RECENT_KEY, []).flatMap(readOptions);
  }

  remember(options: Options): void {
    const others = this.recent.filter(({ train, test }) => train !== options.train || test !== options.test);
    this.write(RECENT_KEY, [withoutLabels(options), ...others].slice(0, MOST_REMEMBERED));
  }

  async forget(): Promise<void> {
    await this.store.update(RECENT_KEY, undefined);
  }

  get openTabs(): OpenTab[] {
    const stored = this.store.get<OpenTab[]>(TABS_KEY, []);
    return stored.flatMap(({ label, options }) =>
      readOptions(options).map((read) => ({ label, options: read })),
    );
  }

  noteOpenTabs(tabs: OpenTab[]): void {
    this.write(
      TABS_KEY,
      tabs.map(({ label, options }) => ({ label, options: withoutLabels(options) })),
    );
  }

  /** For a restored panel that `openTabs` does not list. */
  optionsOfPage(state: unknown): Options {
    const seen = readOptions((state as { options?: unknown } | undefined)?.options).at(0);
    if (!seen) throw new InputError('An analysis could not be restored; start it again.');
    const changes = this.store.get<{ seen: Options; current: Options }[]>(UNSEEN_KEY, []);
    return readOptions(changes.find((change) => sameOptions(change.seen, seen))?.current).at(0) ?? seen;
  }

  private write(key: string, value: unknown): void {
    if (JSON.stringify(value) !== JSON.stringify(this.store.get(key, []))) void this.store.update(key, value);
  }
}
