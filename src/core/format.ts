// Written by hand: Intl would follow the locale, and takes tens of milliseconds to start.

const DAY_MS = 86_400_000;
const LATEST_DATE_MS = 8.64e15;

function groupThousands(digits: string): string {
  return digits.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** Whole digits are never rounded away, and four of them stay ungrouped, so that a year reads as one. */
export function formatNumber(value: number, significantDigits = 3): string {
  if (Number.isNaN(value)) return 'n/a';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) {
    return value.toExponential(significantDigits - 1).replace(/\.?0*e\+?/, 'e');
  }
  const rounded = size >= 10 ** significantDigits ? Math.round(value) : +value.toPrecision(significantDigits);
  return Math.abs(rounded) < 1e4 ? String(rounded) : groupThousands(String(rounded));
}

/** With digits enough to tell the value from one that lies `gap` away. */
export function formatResolved(value: number, gap: number): string {
  const needed = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(Math.abs(gap))) + 2;
  return formatNumber(value, Number.isFinite(needed) ? Math.min(15, Math.max(3, needed)) : 3);
}

export function formatCount(count: number): string {
  return groupThousands(String(Math.round(count)));
}

/** A share that is not exactly none or all never reads as 0% or 100%. */
export function formatPercent(share: number): string {
  const percent = 100 * share;
  if (percent > 0 && percent < 0.1) return '<0.1%';
  if (percent > 99.9 && percent < 100) return '>99.9%';
  const needsDecimal = Math.abs(percent) < 10 || (percent > 99 && percent < 100);
  return `${needsDecimal ? +percent.toFixed(1) : formatCount(percent)}%`;
}

/** "1 row", "1,200 rows". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${Math.round(count) === 1 ? noun : nouns}`;
}

/** ISO order in UTC, with the time of day unless it is midnight. */
export function formatDate(ms: number): string {
  if (!(Math.abs(ms) <= LATEST_DATE_MS)) return formatNumber(ms);
  const [day, time] = new Date(ms).toISOString().split('T');
  return ms % DAY_MS === 0 ? day : `${day} ${time.slice(0, ms % 60_000 === 0 ? 5 : 8)}`;
}

/** "a", "a and b", "a, b and c"; past `limit` items, "a, b, c and 4 more". */
export function listWords(words: readonly string[], limit = 3): string {
  const shown = words.length > limit ? [...words.slice(0, limit), `${words.length - limit} more`] : words;
  return shown.length < 2
    ? shown.join('')
    : `${shown.slice(0, -1).join(', ')} and ${shown[shown.length - 1]}`;
}

/** A column's name between backticks, which the views show as code. */
export function quoteColumn(name: string): string {
  return `\`${name.replaceAll('`', "'")}\``;
}

export function listColumns(names: readonly string[], limit = 3): string {
  return listWords(names.map(quoteColumn), limit);
}
