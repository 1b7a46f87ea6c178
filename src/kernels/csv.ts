// CSV over bytes in this module's memory. A quote opens a cell only at its start, after any spaces;
// what follows the closing quote is literal. table/records.ts reads the same grammar from a string.

const TAB: u32 = 9;
const LF: u32 = 10;
const CR: u32 = 13;
const END_OF_FILE: u32 = 26;
const SPACE: u32 = 32;
const QUOTE: u32 = 34;
const PLUS: u32 = 43;
const MINUS: u32 = 45;
const ZERO: u32 = 48;
const LOWER_E: u32 = 101;

/** How to read a column. Any other mode is the decimal mark of a number column. */
const SKIP: u32 = 0;
const TEXT: u32 = 1;

const SLOTS: u32 = 1 << 14;
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
  1e20, 1e21, 1e22,
]);

let separator: u32 = 0;
let end: usize = 0;
let line: i32 = 0;

function byteAt(at: usize): u32 {
  return load<u8>(at);
}

function isLineBreak(byte: u32): bool {
  return byte == LF || byte == CR;
}

function endsCell(byte: u32): bool {
  return byte == separator || byte == LF || byte == CR;
}

function afterLineBreak(at: usize): usize {
  return byteAt(at) == CR && byteAt(at + 1) == LF ? at + 2 : at + 1;
}

function afterSpaces(at: usize): usize {
  while (byteAt(at) == SPACE) at++;
  return at;
}

/** The next quote, line break or zero byte. A zero byte follows the input. */
function nextSpecial(at: usize): usize {
  while (true) {
    const bytes = v128.load(at);
    const breaks = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>LF)), i8x16.eq(bytes, i8x16.splat(<i8>CR)));
    const others = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)), i8x16.eq(bytes, i8x16.splat(0)));
    const found = i8x16.bitmask(v128.or(breaks, others));
    if (found) return at + <usize>ctz(found);
    at += 16;
  }
}

/** The quote that closes the one at `at`, else the first zero byte. Counts the lines between. */
function closingQuote(at: usize): usize {
  for (at = nextSpecial(at + 1); byteAt(at) != 0; at = nextSpecial(at)) {
    if (byteAt(at) != QUOTE) {
      at = afterLineBreak(at);
      line++;
    } else if (byteAt(at + 1) == QUOTE) at += 2;
    else break;
  }
  return at;
}

function startsCell(at: usize, start: usize): bool {
  while (at > start && byteAt(at - 1) == SPACE) at--;
  return at == start || endsCell(byteAt(at - 1));
}

export function isAscii(start: usize, length: usize): bool {
  let seen = i8x16.splat(0);
  for (let at = start; at < start + length; at += 16) seen = v128.or(seen, v128.load(at));
  return i8x16.bitmask(seen) == 0;
}

/**
 * Finds the whole records. Writes five integers to `out`: their bytes, their count, their lines,
 * what stopped the scan (0 the end, 1 the end inside quotes, 2 a runaway quote, 3 a zero byte) and on which line.
 */
export function scanRecords(start: usize, length: usize, separatorByte: u32, out: usize): void {
  separator = separatorByte;
  end = start + length;
  line = 0;
  memory.fill(out, 0, 20);
  for (let at = nextSpecial(start); at < end; at = nextSpecial(at)) {
    const byte = byteAt(at);
    if (byte == 0) return stopScan(out, 3, line);
    if (byte != QUOTE) {
      if (byte == CR && at + 1 == end) return;
      at = afterLineBreak(at);
      store<i32>(out, <i32>(at - start));
      store<i32>(out, load<i32>(out, 4) + 1, 4);
      store<i32>(out, ++line, 8);
    } else if (startsCell(at, start)) {
      const opened = line;
      at = closingQuote(at);
      if (byteAt(at) == 0) return at < end ? stopScan(out, 3, line) : stopScan(out, 1, opened);
      at = afterSpaces(at + 1);
      // Over several lines and then not at a cell's end: this quote was meant to open a later cell.
      if (line > opened && at < end && !endsCell(byteAt(at))) return stopScan(out, 2, opened);
    } else at++;
  }
}

function stopScan(out: usize, cause: i32, onLine: i32): void {
  store<i32>(out, cause, 12);
  store<i32>(out, onLine, 16);
}

/** The upper 26 bits, so that products of halves are exact. */
function upperHalf(value: f64): f64 {
  const scaled = value * 134217729.0;
  return scaled - (scaled - value);
}

/** digits/power, correctly rounded by way of the exact remainder; NaN when too near a tie to tell. */
function divideLong(digits: u64, power: f64): f64 {
  const high = <f64>digits;
  const low = <f64>(<i64>(digits - <u64>high));
  const quotient = high / power;
  const product = quotient * power;
  const q = upperHalf(quotient);
  const p = upperHalf(power);
  const error = q * p - product + q * (power - p) + (quotient - q) * p + (quotient - q) * (power - p);
  const correction = (high - product - error + low) / power;
  const rounded = quotient + correction * (1 + 1e-9);
  return rounded == quotient + correction * (1 - 1e-9) ? rounded : NaN;
}

function scaleByTen(digits: u64, exponent: i32): f64 {
  if (abs(exponent) > 22) return NaN;
  const power = load<f64>(POWERS_OF_TEN + <usize>(abs(exponent) << 3));
  if (digits >> 53) return exponent <= 0 ? divideLong(digits, power) : NaN;
  return exponent <= 0 ? <f64>(<i64>digits) / power : <f64>(<i64>digits) * power;
}

function significantDigits(at: usize, mark: u32, count: i32): i32 {
  for (; byteAt(at) == ZERO || byteAt(at) == mark; at++) if (byteAt(at) == ZERO) count--;
  return count;
}

/** Stores the plain number at `at` and gives the place after it, or 0 where the caller must decide. */
function readNumber(at: usize, mark: u32, to: usize): usize {
  const negative = byteAt(at) == MINUS;
  at += <usize>negative;
  const first = at;
  let digits: u64 = 0;
  let digit: u32;
  for (; (digit = byteAt(at) - ZERO) < 10; at++) digits = digits * 10 + digit;
  let count = <i32>(at - first);
  let exponent = 0;
  if (byteAt(at) == mark) {
    const fraction = ++at;
    for (; (digit = byteAt(at) - ZERO) < 10; at++) digits = digits * 10 + digit;
    exponent = <i32>(fraction - at);
    count -= exponent;
  }
  if (count == 0 || (count > 19 && significantDigits(first, mark, count) > 19)) return 0;
  if ((byteAt(at) | 32) == LOWER_E) {
    const sign = byteAt(++at);
    if (sign == MINUS || sign == PLUS) at++;
    const from = at;
    let written = 0;
    for (; (digit = byteAt(at) - ZERO) < 10; at++) written = written * 10 + <i32>digit;
    if (at == from || at - from > 4) return 0;
    exponent += sign == MINUS ? -written : written;
  }
  const value = inline.always(scaleByTen(digits, exponent));
  if (isNaN(value)) return 0;
  store<u64>(to, reinterpret<u64>(value) | ((<u64>negative) << 63));
  return at;
}

/** Reads a number that stands in quotes or between spaces. */
function readWrappedNumber(at: usize, stop: usize, mark: u32, to: usize): bool {
  at = afterSpaces(at);
  const quoted = byteAt(at) == QUOTE;
  at = readNumber(quoted ? at + 1 : at, mark, to);
  if (at == 0 || (quoted && byteAt(at++) != QUOTE)) return false;
  return afterSpaces(at) == stop;
}

function cellEnd(at: usize): usize {
  at = afterSpaces(at);
  if (byteAt(at) == QUOTE) at = closingQuote(at);
  while (at < end && !endsCell(byteAt(at))) at++;
  return at;
}

/** The end of the line if only empty cells are left on it, else 0. */
function blankUntil(at: usize): usize {
  while (true) {
    const byte = byteAt(at);
    if (isLineBreak(byte)) return at;
    if (byte == QUOTE && byteAt(at + 1) == QUOTE && endsCell(byteAt(at + 2))) at++;
    else if (byte != separator && byte != SPACE && byte != TAB && byte != END_OF_FILE) return 0;
    at++;
  }
}

let slots: usize = 0;
let texts: usize = 0;
let textsEnd: usize = 0;
let textCount: i32 = 0;

/** Appends a cell to the texts, unless it was seen lately, and gives its index among them. */
function internText(at: usize, length: usize): i32 {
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

let modes: usize = 0;
let width: i32 = 0;
let values: usize = 0;
let textIndices: usize = 0;
let textFlags: usize = 0;
let stride: usize = 0;
let cellsFound: i32 = 0;

/** Any cell but a bare number: it becomes NaN and an index into the texts. */
function readOtherCell(at: usize, column: i32, cell: usize): usize {
  const mode = byteAt(modes + column);
  const stop = cellEnd(at);
  if (mode == SKIP || (mode != TEXT && readWrappedNumber(at, stop, mode, values + (cell << 3)))) return stop;
  store<f64>(values + (cell << 3), NaN);
  store<i32>(textIndices + (cell << 2), internText(at, stop - at));
  store<u8>(textFlags + column, 1);
  return stop;
}

/** Reads one record into `row`, sets `cellsFound` and gives the record's end. */
function readRecord(at: usize, row: usize): usize {
  const between = separator;
  let column = 0;
  for (let cell = row; ; cell += stride, at++) {
    const mode = byteAt(modes + column);
    let stop: usize = 0;
    if (mode > TEXT && mode != between) stop = inline.always(readNumber(at, mode, values + (cell << 3)));
    if (stop == 0 || (byteAt(stop) != between && !isLineBreak(byteAt(stop)))) {
      stop = readOtherCell(at, column, cell);
    }
    at = stop;
    if (++column == width || byteAt(at) != between) break;
  }
  const trailing = blankUntil(at);
  if (trailing) at = trailing;
  for (; byteAt(at) == between; column++) at = cellEnd(at + 1);
  cellsFound = column;
  return at;
}

/** Column j of `valuesAt` and `indicesAt` starts at entry j·`rowsPerColumn`. */
export function setColumns(
  modesAt: usize,
  columns: i32,
  rowsPerColumn: usize,
  valuesAt: usize,
  indicesAt: usize,
  flagsAt: usize,
): void {
  modes = modesAt;
  width = columns;
  stride = rowsPerColumn;
  values = valuesAt;
  textIndices = indicesAt;
  textFlags = flagsAt;
  memory.fill(flagsAt, 0, columns);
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

/**
 * Reads records that end in a line break. Those of the right width fill the columns. Each that is not
 * blank adds its offset, line and count of cells to `out`; their number is returned.
 */
export function readRecords(start: usize, length: usize, separatorByte: u32, out: usize, most: i32): i32 {
  separator = separatorByte;
  end = start + length;
  line = 0;
  let records = 0;
  let row: usize = 0;
  for (let at = start; at < end && records < most && row < stride; at = afterLineBreak(at), line++) {
    // In a file of one column, "" is how a missing value is told from a blank line.
    const blank: usize = width == 1 && byteAt(at) == QUOTE ? 0 : blankUntil(at);
    if (blank) {
      at = blank;
      continue;
    }
    const entry = out + 12 * <usize>records;
    records++;
    store<i32>(entry, <i32>(at - start));
    store<i32>(entry, line, 4);
    at = readRecord(at, row);
    store<i32>(entry, cellsFound, 8);
    if (cellsFound == width) row++;
  }
  return records;
}
