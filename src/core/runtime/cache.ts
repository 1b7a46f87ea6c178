const isPlain = (value: object): boolean =>
  Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;

function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return a.length === b.length;
}

/** Plain data is compared by content, and all else by identity. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (ArrayBuffer.isView(a) && ArrayBuffer.isView(b))
    return a.constructor === b.constructor && sameNumbers(a as Uint8Array, b as Uint8Array);
  if (!isPlain(a) || !isPlain(b)) return false;
  const [own, other] = [a, b] as Record<string, unknown>[];
  const keys = Object.keys(own);
  return keys.length === Object.keys(other).length && keys.every((key) => sameValue(own[key], other[key]));
}

/** Remembers the latest result of each stage, so that a change redoes only what depends on it. */
export class StageCache {
  private readonly entries = new Map<string, { inputs: unknown; result: Promise<unknown> }>();

  get<T>(stage: string, inputs: unknown, compute: () => T | Promise<T>): Promise<T> {
    const known = this.entries.get(stage);
    if (known && sameValue(known.inputs, inputs)) {
      // The next comparison is then mostly of identical objects, and the old ones can go.
      known.inputs = inputs;
      return known.result as Promise<T>;
    }
    const entry = { inputs, result: Promise.resolve().then(compute) };
    this.entries.set(stage, entry);
    entry.result.catch(() => {
      if (this.entries.get(stage) === entry) this.entries.delete(stage);
    });
    return entry.result;
  }
}
