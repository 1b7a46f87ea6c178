import type { Options } from '../core/options';
import { sameOptions } from './option-changes';

const KEY = 'recentAnalyses';
const UNSEEN_KEY = 'unseenChanges';
const MOST_REMEMBERED = 100;

interface Store {
  get<T>(key: string, fallback: T): T;
  update(key: string, value: unknown): PromiseLike<void>;
}

interface UnseenChange {
  seen: Options;
  current: Options;
}

/** The options of recent analyses, newest first, one for each pair of files. */
export class Memory {
  constructor(private readonly store: Store) {}

  private get recent(): Options[] {
    return this.store.get<Options[]>(KEY, []);
  }

  remember(options: Options): void {
    const others = this.recent.filter(({ train, test }) => train !== options.train || test !== options.test);
    void this.store.update(KEY, [options, ...others].slice(0, MOST_REMEMBERED));
  }

  recall(file: string, other?: string): Options | undefined {
    const candidates = this.recent.filter(({ train, test }) =>
      [file, other ?? file].every((uri) => uri === train || uri === test),
    );
    return candidates.at(0);
  }

  /** A hidden panel cannot store new options, so after a reload it offers those that it saw last. */
  noteUnseen(seen: Options, current: Options): void {
    const others = this.unseen.filter((change) => !sameOptions(change.seen, seen));
    const changes = sameOptions(seen, current) ? others : [{ seen, current }, ...others];
    void this.store.update(UNSEEN_KEY, changes.slice(0, MOST_REMEMBERED));
  }

  currentFor(seen: Options): Options {
    return this.unseen.find((change) => sameOptions(change.seen, seen))?.current ?? seen;
  }

  private get unseen(): UnseenChange[] {
    return this.store.get<UnseenChange[]>(UNSEEN_KEY, []);
  }

  async forget(): Promise<void> {
    await this.store.update(KEY, undefined);
  }
}
