import type { Options } from '../core/options';

const KEY = 'recentAnalyses';
const MOST_REMEMBERED = 100;

interface Store {
  get<T>(key: string, fallback: T): T;
  update(key: string, value: unknown): PromiseLike<void>;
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

  async forget(): Promise<void> {
    await this.store.update(KEY, undefined);
  }
}
