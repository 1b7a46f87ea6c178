// Keys and levels are kept only as hashes: enough to tell two apart, and not the user's text.

function mixed(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** 53 bits, which a double holds exactly; NaN for no text. Histories hold these, so it must never change. */
export function hashOf(text: string): number {
  if (text === '') return NaN;
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    low = mixed(low ^ text.charCodeAt(i));
    high = (Math.imul(high, 0x01000193) + low) | 0;
  }
  return (mixed(high) >>> 11) * 2 ** 32 + low;
}
