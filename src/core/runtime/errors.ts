import type { Fix, Hint } from '../findings';

export interface ErrorDetails {
  file?: string;
  line?: number;
  /** A change of options that would let the run through, such as reading a sample. */
  fix?: Fix;
  hints?: Hint[];
}

/** The user's files or options cannot be analysed. The message is one sentence, fit to show as it is. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly place: Pick<ErrorDetails, 'file' | 'line'>;
  readonly fix?: Fix;
  readonly hints?: Hint[];

  constructor(message: string, { fix, hints, ...place }: ErrorDetails = {}) {
    super(message);
    [this.place, this.fix, this.hints] = [place, fix, hints];
  }

  get details(): ErrorDetails {
    return { ...this.place, fix: this.fix, hints: this.hints };
  }
}

export class Cancelled extends Error {
  override readonly name = 'Cancelled';

  constructor() {
    super('The analysis was cancelled.');
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
