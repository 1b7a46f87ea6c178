// Columns that label or order the rows rather than describe them. Each test gives up at its first
// evidence to the contrary, so that a column of measurements costs next to nothing.
import type { PerSide } from '../../sides';
import { isMissing } from '../../formats/numbers';
import type { CategoryColumn } from '../dataset';

/** The words of a name, whether joined by spaces, marks or capitals. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[\s_.:/()-]+/g, ' ')
    .trim();

export const isIdName = (name: string): boolean =>
  /(^| )(id|uuid|guid|identifier)$|^id |^(index|idx|key|level 0|(row|record|user|customer|order|item)id)$/.test(
    wordsOf(name),
  );

export const isCounterName = (name: string): boolean =>
  isIdName(name) ||
  /(^| )(no|nr|num|number|#)$|^(row|rowname|rownames|serial|record|obs)$/.test(wordsOf(name));

/** Things of which a table often has several rows each. */
export const isGroupName = (name: string): boolean =>
  /^(patient|subject|participant|person|customer|client|user|account|household|session|device|site|shop|store|hospital|school|group) ?(id|no|nr|number|#|code|name)?$/.test(
    wordsOf(name),
  );

export const isTargetName = (name: string): boolean => /^(target|label|y true)$/.test(wordsOf(name));

export const isTimeName = (name: string): boolean =>
  /(^| )(timestamp|datetime|date|epoch|unixtime|ts)( |$)|^(unix |event )?time( stamp)?$|^(created|updated)( at)?$/.test(
    wordsOf(name),
  );

export const isPredictionName = (name: string): boolean =>
  /^(y ?)?(pred|prediction|hat|score|prob|proba|probability)s?$|^(pred|predicted|prediction|oof|proba)( |$)| (preds?|predictions?|predicted|hat|proba)$|^(p|prob) (yes|no|true|false|0|1)$/.test(
    wordsOf(name.replace(/\[\d+\]$/, '')),
  );

const FEWEST_ROWS = 5;

function isWhole(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++)
    if (!Number.isInteger(values[i]) && !Number.isNaN(values[i])) return false;
  return true;
}

/** Whether at least `share` of the neighbouring values pass, a missing one never doing so. */
function mostSteps(values: Float64Array, share: number, passes: (step: number) => boolean): boolean {
  let allowed = (1 - share) * (values.length - 1);
  for (let i = 1; i < values.length && allowed >= 0; i++) if (!passes(values[i] - values[i - 1])) allowed--;
  return values.length >= FEWEST_ROWS && allowed >= 0;
}

/** Whole numbers that go up, or down, by one from nearly every row to the next. */
export const countsRows = (values: Float64Array): boolean =>
  [1, -1].some((by) => mostSteps(values, 0.9, (step) => step === by)) && isWhole(values);

/** Whole numbers of which at least `share` differ from all before them. */
export function areDistinctWholes(values: Float64Array, share: number): boolean {
  if (!isWhole(values)) return false;
  const sorted = values.slice().sort();
  let distinct = 0;
  for (let i = 0; i < sorted.length; i++)
    if (sorted[i] !== sorted[i - 1] && !Number.isNaN(sorted[i])) distinct++;
  return distinct >= share * values.length;
}

/** Whether the two sides hold each of 0 or 1 up to their number of rows just once: row numbers, shuffled. */
export function numberAllRows({ train, test }: PerSide<Float64Array>): boolean {
  const rows = train.length + test.length;
  const seen = new Set<number>();
  const isNew = (value: number): boolean =>
    Number.isInteger(value) && value >= 0 && value <= rows && seen.size < seen.add(value).size;
  return rows >= 50 && train.every(isNew) && test.every(isNew) && !(seen.has(0) && seen.has(rows));
}

/** Whole seconds or milliseconds since 1970 that run over a day or more, within 2008 to 2039. */
export function areUnixTimes(values: Float64Array): boolean {
  const ends = [values[0], values[values.length - 1]];
  const unit = [1, 1000].find((each) => ends.every((end) => end > 1.2e9 * each && end < 2.2e9 * each));
  return unit !== undefined && Math.abs(ends[1] - ends[0]) >= 86_400 * unit && isWhole(values);
}

/** Whether the values rise, or fall, through the file; a few rows may be out of place or missing. */
export function ordersRows(values: Float64Array): boolean {
  const known = values.includes(NaN) ? values.filter((value) => !Number.isNaN(value)) : values;
  const direction = Math.sign(known[known.length - 1] - known[0]);
  if (known.length < FEWEST_ROWS || direction === 0) return false;
  // Against the running extreme, so that dates which start again for each group do not count as ordered.
  let [reached, behind] = [direction * known[0], 0];
  for (let i = 1; i < known.length; i++) {
    const value = direction * known[i];
    if (value < reached) behind++;
    else if (i + 1 === known.length || value <= direction * known[i + 1]) reached = value;
  }
  return behind <= 0.05 * known.length;
}

/** Whether every test value comes at or after the last in training, or at or before the first. */
export function separatesSides(values: PerSide<Float64Array>): boolean {
  const [train, test] = [values.train, values.test].map((side) => {
    let [low, high] = [Infinity, -Infinity];
    for (const value of side) [low, high] = [value < low ? value : low, value > high ? value : high];
    return { low, high };
  });
  return test.low <= test.high && (test.low >= train.high || test.high <= train.low);
}

/** Of the filled training cells: how many there are, how many levels, and how many are alone in theirs. */
export function levelSpread({ levels, codes }: CategoryColumn): {
  filled: number;
  distinct: number;
  alone: number;
} {
  const counts = new Int32Array(levels.length);
  for (let i = 0; i < codes.train.length; i++) if (codes.train[i] >= 0) counts[codes.train[i]]++;
  const spread = { filled: 0, distinct: 0, alone: 0 };
  counts.forEach((count, code) => {
    if (count === 0 || isMissing(levels[code])) return;
    spread.filled += count;
    spread.distinct++;
    if (count === 1) spread.alone++;
  });
  return spread;
}
