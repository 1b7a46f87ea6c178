// A radix sort, a byte at a time, of keys whose order as integers is that of the numbers.
const COUNTS = memory.data(8 * 1024, 16);
const SIGN: u64 = (<u64>1) << 63;

function countOf(place: usize, key: u64): usize {
  return COUNTS + (place << 10) + (((<usize>(key >> (<u64>(place << 3)))) & 255) << 2);
}

/** Sorts `count` numbers in place, NaN last. `work` has room for as many. */
export function sortAscending(values: usize, count: i32, work: usize): void {
  const bytes = <usize>(count << 3);
  memory.fill(COUNTS, 0, 8 * 1024);
  for (let at = values; at < values + bytes; at += 8) {
    const bits = load<u64>(at) & (isNaN(load<f64>(at)) ? ~SIGN : ~(<u64>0));
    const key = bits ^ ((<u64>((<i64>bits) >> 63)) | SIGN);
    store<u64>(at, key);
    for (let place: usize = 0; place < 8; place++)
      store<i32>(countOf(place, key), load<i32>(countOf(place, key)) + 8);
  }
  let from = values;
  for (let place: usize = 0; place < 8; place++) {
    if (load<u32>(countOf(place, load<u64>(from))) == bytes) continue;
    const to = from == values ? work : values;
    for (let at = COUNTS + (place << 10), end = at + 1024, next = to; at < end; at += 4) {
      const size = load<u32>(at);
      store<usize>(at, next);
      next += size;
    }
    for (let at = from, end = from + bytes; at < end; at += 8) {
      const key = load<u64>(at);
      const slot = countOf(place, key);
      store<u64>(load<usize>(slot), key);
      store<usize>(slot, load<usize>(slot) + 8);
    }
    from = to;
  }
  for (let at: usize = 0; at < bytes; at += 8) {
    const key = load<u64>(from + at);
    store<u64>(values + at, key ^ (~(<u64>((<i64>key) >> 63)) | SIGN));
  }
}
