// What one cell's text means under a reading. Every format comes through here, so all agree.
import { hasShortYear, hasYearLast } from './dates';
import { isCode, isMissing } from './numbers';
import { withoutFlags } from './quantities';
import { otherWay, parseValue, type ColumnRequest, type ValueReading } from './readings';
import type { CellTrait, Tally } from './tally';

export interface ColumnJob extends ColumnRequest {
  /** The whole column. A category gets indices into the chunk's own levels. */
  target: Float64Array | Int32Array;
  /** Tell only filled cells (0) from empty ones: the column has too many levels to keep. */
  presenceOnly?: boolean;
}

export interface ParsedColumn {
  tally: Tally;
  /** May hold a level more than once. */
  levels: string[];
}

export interface Meaning {
  value: number;
  text: string;
  traits: CellTrait[];
}

/** A code such as -999 also stands for -999.0. */
export function isListed(text: string, missing: string[] = []): boolean {
  return (
    missing.length > 0 && [text.toLowerCase(), text.replace(/\.0+$/, '')].some((key) => missing.includes(key))
  );
}

function valueMeaning(text: string, reading: ValueReading, missing?: string[]): Meaning {
  let value = parseValue(text, reading);
  if (isListed(text, missing) || (Number.isNaN(value) ? isMissing(text) : !Number.isFinite(value))) {
    return { value: NaN, text, traits: ['missing'] };
  }
  const isNumber = reading.type === 'number';
  const bare = isNumber && Number.isNaN(value) ? withoutFlags(text) : text;
  if (bare !== text) value = parseValue(bare, reading);
  const hasTwoWays = isNumber ? /[.,]/.test(text) : hasYearLast(text);
  const other = hasTwoWays ? parseValue(bare, otherWay(reading)) : value;
  const traits: CellTrait[] = [];
  if (Number.isNaN(value)) traits.push('unreadable');
  else if (bare !== text) traits.push('flagged');
  else if (text.endsWith('%')) traits.push('percent');
  else if (isNumber && isCode(text)) traits.push('code');
  else if (!isNumber && hasShortYear(text)) traits.push('shortYear');
  if (Number.isNaN(value) !== Number.isNaN(other))
    traits.push(Number.isNaN(value) ? 'otherWay' : 'onlyThisWay');
  else if (!Object.is(value, other)) traits.push('ambiguous');
  return { value, text, traits };
}

/** A category's cell adds its level to `levels`. */
export function meaningOf(text: string, job: ColumnJob, levels: string[]): Meaning {
  const { reading, missing } = job;
  if ('way' in reading) return valueMeaning(text.trim(), reading, missing);
  const isGap = reading.type === 'category' && (text.trim() === '' || isListed(text.trim(), missing));
  return { value: isGap ? -1 : job.presenceOnly ? 0 : levels.push(text) - 1, text, traits: [] };
}
