// Plain signs that a column of text, which no shift test sees, differs between the files.
import { formatCount, formatNumber, formatPercent } from '../../format';
import { perSide, type PerSide } from '../../sides';
import type { CategoryColumn } from '../dataset';
import { ordersRows } from '../roles/identifiers';

const ROWS_JUDGED = 2000;
const FEWEST_CELLS = 20;
/** A difference between two shares. With 20 cells a side it is over three standard errors. */
const PLAIN_GAP = 0.5;
const PLAIN_RATIO = 2;
const LEADING_NUMBER = /^[^\p{L}\d]?(\d+(?:\.\d+)?)/u;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const shareOf = <T>(list: T[], holds: (each: T) => boolean): number =>
  list.filter(holds).length / list.length;
const change = ({ train, test }: PerSide<number>, show: (value: number) => string): string =>
  `${show(train)} → ${show(test)}`;

function numbersDiffer(texts: PerSide<string[]>): string | undefined {
  const numbers = perSide((side) =>
    texts[side].map((text) => Number(LEADING_NUMBER.exec(text)?.[1])).filter(Number.isFinite),
  );
  const isNumbered =
    2 * numbers.train.length > texts.train.length && 2 * numbers.test.length > texts.test.length;
  // Serial numbers go on from one file to the next.
  if (!isNumbered || ordersRows(Float64Array.from(numbers.train))) return undefined;
  const medians = perSide((side) => median(numbers[side]));
  const cut = (medians.train + medians.test) / 2;
  const below = perSide((side) => shareOf(numbers[side], (value) => value < cut));
  return Math.abs(below.train - below.test) > PLAIN_GAP
    ? `its typical number moves ${change(medians, formatNumber)}`
    : undefined;
}

/** Compares how many words the first half of training has seen: of its second half, and of the test cells. */
function wordsDiffer({ train, test }: PerSide<string[]>): string | undefined {
  const wordsOf = (texts: string[]): string[] =>
    texts.flatMap((text) => text.toLowerCase().match(/\p{L}{2,}/gu) ?? []);
  const [even, odd] = [0, 1].map((half) => wordsOf(train.filter((_, i) => i % 2 === half)));
  const known = new Set(even);
  const [own, theirs] = [odd, wordsOf(test)].map((words) => shareOf(words, (word) => known.has(word)));
  return own - theirs > PLAIN_GAP
    ? `${formatPercent(1 - theirs)} of its words in the test rows are new`
    : undefined;
}

/** How the column differs, as a clause, if it plainly does. */
export function textDifference({ levels, codes }: CategoryColumn): string | undefined {
  const cells = perSide((side) => {
    const step = Math.ceil(codes[side].length / ROWS_JUDGED);
    return Array.from({ length: Math.floor(codes[side].length / step) }, (_, i) => codes[side][i * step]);
  });
  if (Math.min(cells.train.length, cells.test.length) < FEWEST_CELLS) return undefined;
  const gaps = perSide((side) => shareOf(cells[side], (code) => code < 0));
  if (Math.abs(gaps.train - gaps.test) > PLAIN_GAP)
    return `its empty cells go ${change(gaps, formatPercent)}`;
  const texts = perSide((side) => cells[side].filter((code) => code >= 0).map((code) => levels[code]));
  if (Math.min(texts.train.length, texts.test.length) < FEWEST_CELLS) return undefined;
  const lengths = perSide((side) => median(texts[side].map(({ length }) => length)));
  const isResized = Math.max(lengths.train / lengths.test, lengths.test / lengths.train) > PLAIN_RATIO;
  return (
    numbersDiffer(texts) ??
    wordsDiffer(texts) ??
    (isResized ? `its typical length goes ${change(lengths, formatCount)} characters` : undefined)
  );
}
