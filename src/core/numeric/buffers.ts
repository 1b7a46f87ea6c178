// Shared buffers reach other threads without a copy. A webview has none, and needs none.
const allocate = (bytes: number): ArrayBufferLike =>
  typeof SharedArrayBuffer === 'undefined' ? new ArrayBuffer(bytes) : new SharedArrayBuffer(bytes);

export const sharedFloat64 = (length: number): Float64Array => new Float64Array(allocate(8 * length));
export const sharedInt32 = (length: number): Int32Array => new Int32Array(allocate(4 * length));
export const sharedUint8 = (length: number): Uint8Array => new Uint8Array(allocate(length));

/** A vector whose entry i is `valueAt(i)`. Several times faster than `Float64Array.from`. */
export function tabulate(length: number, valueAt: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = valueAt(i);
  return values;
}

/** In `room`, if that is given. */
export function pick(
  values: ArrayLike<number>,
  indices: ArrayLike<number>,
  room?: Float64Array,
): Float64Array {
  const picked = room ? room.subarray(0, indices.length) : new Float64Array(indices.length);
  for (let i = 0; i < picked.length; i++) picked[i] = values[indices[i]];
  return picked;
}

export function indicesBetween(start: number, end: number): Uint32Array {
  const indices = new Uint32Array(end - start);
  for (let i = 0; i < indices.length; i++) indices[i] = start + i;
  return indices;
}

export function indicesWhere(length: number, holds: (index: number) => boolean): Uint32Array {
  const indices = new Uint32Array(length);
  let count = 0;
  for (let i = 0; i < length; i++) if (holds(i)) indices[count++] = i;
  return indices.slice(0, count);
}

export function concatenate(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** values += factor·more */
export function addScaled(values: Float64Array, more: Float64Array, factor: number): void {
  for (let i = 0; i < values.length; i++) values[i] += factor * more[i];
}

/** A copy of at most `count` entries, evenly spaced. */
export function thinned(values: Float64Array, count: number): Float64Array {
  const length = Math.min(count, values.length);
  return tabulate(length, (i) => values[Math.floor((i * values.length) / length)]);
}

const workSpaces = new Map<string, Float64Array>();

/**
 * This thread's buffer of that name, not cleared. It spares the collector a large matrix that dies with its task,
 * so nothing in it may be returned or kept across an `await`.
 */
export function workSpace(name: string, length: number): Float64Array {
  const known = workSpaces.get(name);
  const space = known && known.length >= length ? known : new Float64Array(length);
  workSpaces.set(name, space);
  return space.subarray(0, length);
}
