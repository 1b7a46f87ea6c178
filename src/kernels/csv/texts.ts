import { byteAt } from './bytes';

const SLOTS: u32 = 1 << 14;

let slots: usize = 0;
let texts: usize = 0;
let textsEnd: usize = 0;
let textCount: i32 = 0;

/** Appends a cell to the texts, unless it was seen lately, and gives its index among them. */
export function internText(at: usize, length: usize): i32 {
  let hash: u32 = 2166136261;
  for (let i: usize = 0; i < length; i++) hash = (hash ^ byteAt(at + i)) * 16777619;
  const slot = slots + <usize>(((hash ^ (hash >> 15)) & (SLOTS - 1)) << 3);
  const known = <usize>load<u32>(slot);
  if (known && memory.compare(known, at, length) == 0 && byteAt(known + length) == 0) {
    return load<i32>(slot, 4);
  }
  memory.copy(textsEnd, at, length);
  store<u8>(textsEnd + length, 0);
  store<u32>(slot, <u32>textsEnd);
  store<i32>(slot, textCount, 4);
  textsEnd += length + 1;
  return textCount++;
}

export function setTexts(slotsAt: usize, textsAt: usize): void {
  slots = slotsAt;
  texts = textsEnd = textsAt;
  textCount = 0;
  memory.fill(slotsAt, 0, SLOTS << 3);
}

export function textBytes(): usize {
  return textsEnd - texts;
}
