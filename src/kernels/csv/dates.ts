import { byteAt, MINUS, SPACE, ZERO } from './bytes';

const COLON: u32 = 58;
const UPPER_T: u32 = 84;
const UPPER_Z: u32 = 90;
/** More than any part of a date, so that a range check also catches what is not a digit. */
const NOT_DIGITS = 10_000;
const DAYS_IN_MONTH = memory.data<u8>([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);

function twoDigits(at: usize): i32 {
  const tens = byteAt(at) - ZERO;
  const ones = byteAt(at + 1) - ZERO;
  return tens < 10 && ones < 10 ? <i32>(10 * tens + ones) : NOT_DIGITS;
}

/** Counts years from March, so that a leap day is the last of its year. */
function daysSince1970(year: i32, month: i32, day: i32): i32 {
  const years = month > 2 ? year : year - 1;
  const beforeMonth = (153 * ((month + 9) % 12) + 2) / 5;
  return 365 * years + years / 4 - years / 100 + years / 400 + beforeMonth + day - 719_469;
}

/** Stores the milliseconds of 2021-03-04 or 2021-03-04 10:20:30 and gives the place after it, else 0. */
export function readIsoDate(at: usize, to: usize): usize {
  const year = 100 * twoDigits(at) + twoDigits(at + 2);
  const month = twoDigits(at + 5);
  const day = twoDigits(at + 8);
  if (byteAt(at + 4) != MINUS || byteAt(at + 7) != MINUS || year < 100 || year >= NOT_DIGITS) return 0;
  // A leap day is left to the caller.
  if (month > 12 || day < 1 || day > <i32>byteAt(DAYS_IN_MONTH + month)) return 0;
  let seconds = 0;
  at += 10;
  if (byteAt(at) == SPACE || byteAt(at) == UPPER_T) {
    const hour = twoDigits(at + 1);
    const minute = twoDigits(at + 4);
    const second = twoDigits(at + 7);
    if (byteAt(at + 3) != COLON || byteAt(at + 6) != COLON || hour > 23 || max(minute, second) > 59) return 0;
    seconds = 3600 * hour + 60 * minute + second;
    at += byteAt(at + 9) == UPPER_Z ? 10 : 9;
  }
  store<f64>(to, 1000.0 * (86_400.0 * daysSince1970(year, month, day) + seconds));
  return at;
}
