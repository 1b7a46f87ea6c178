import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { indicesBetween } from './buffers';

/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** Each `purpose` has a stream of its own, so that one stage's draws never move another's. */
export function seededRandom(seed: number, purpose = ''): Random {
  let hash = 0x811c9dc5;
  for (const character of `${seed}:${purpose}`) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  const generator = xoroshiro128plus(hash);
  // The first draws of nearby seeds are alike.
  for (let i = 0; i < 16; i++) generator.next();
  return () => uniformFloat64(generator);
}

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function permutation(length: number, random: Random): Uint32Array {
  const order = indicesBetween(0, length);
  for (let i = length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const moved = order[i];
    order[i] = order[j];
    order[j] = moved;
  }
  return order;
}

function placesOfOnes(flags: Uint8Array, count: number): Uint32Array {
  const places = new Uint32Array(count);
  for (let i = 0, k = 0; k < count; k += flags[i++]) places[k] = i;
  return places;
}

/** `count` of the indices below `length`, ascending, without repeats; all of them if there are no more. */
export function sampleIndices(length: number, count: number, random: Random): Uint32Array {
  if (count >= length) return indicesBetween(0, length);
  // Floyd's algorithm draws once for each index chosen, however long the range.
  const taken = new Uint8Array(length);
  for (let last = length - count; last < length; last++) {
    const index = Math.floor(random() * (last + 1));
    taken[taken[index] ? last : index] = 1;
  }
  return placesOfOnes(taken, count);
}
