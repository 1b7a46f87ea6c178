// Whether free text has shifted: a classifier two-sample test (Lopez-Paz and Oquab, 2017), by naive Bayes on the words.
import { formatPercent } from '../../format';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { indexOfMinimum, sum } from '../../numeric/summary';
import { defineTask } from '../../runtime/executor';
import { type PerSide, perSide } from '../../sides';
import type { CategoryColumn } from '../../table/dataset';
import { sortedSample } from './bulk';
import type { ShiftTest } from './comparison';
import { ksTest } from './ks-distance';

/** These bound the time. */
const [MOST_ROWS, MOST_CHARACTERS] = [4000, 2000];
const FEWEST_TEXTS = 20;
/** Letters alone, since numbers in text are mostly serial. A script with no spaces is taken by the character. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?<![\p{L}\d])\p{L}[\p{L}\p{M}]+(?![\p{L}\d])/gu;
/** A word's count on each side is drawn towards the other's as if by this many texts. */
const PRIOR_TEXTS = 5;
/** A word that fewer texts hold is not named, since it may be one row's own. */
const LEAST_NAMED = 5;

/** Different texts from one side's rows. A repeated one would be its own evidence. */
export function sampleTexts({ levels, codes }: CategoryColumn): PerSide<string[]> {
  return perSide((side) => {
    const rows = sampleIndices(codes[side].length, MOST_ROWS, seededRandom(0, 'texts'));
    const distinct = new Set(Array.from(rows, (row) => codes[side][row]).filter((code) => code >= 0));
    return [...distinct].map((code) => levels[code].slice(0, MOST_CHARACTERS));
  });
}

/** For each word, the share of each side's texts that hold it. */
function sharesOfWords(texts: PerSide<string[][]>): Map<string, PerSide<number>> {
  const shares = new Map<string, PerSide<number>>();
  perSide((side) => {
    for (const word of texts[side].flat()) {
      const own = shares.get(word) ?? { train: 0, test: 0 };
      own[side] += 1 / texts[side].length;
      shares.set(word, own);
    }
  });
  return shares;
}

/** The classifier is fitted to half the texts, and the effect is the KS distance between its scores of the others. */
export const compareWords = defineTask(
  'compare-words',
  (texts: PerSide<string[]>): { valueTest: ShiftTest; change: string } | null => {
    const words = perSide((side) => texts[side].map((text) => [...new Set(text.toLowerCase().match(WORD))]));
    const fewest = Math.min(words.train.length, words.test.length);
    if (fewest < FEWEST_TEXTS) return null;
    const random = seededRandom(0, 'halves');
    const isFitted = perSide((side) => words[side].map(() => random() < 0.5));
    const shares = sharesOfWords(perSide((side) => words[side].filter((_, i) => isFitted[side][i])));
    if (shares.size === 0) return null;
    const prior = PRIOR_TEXTS / fewest;
    const evidenceOf = (word: string): number => {
      const { train = 0, test = 0 } = shares.get(word) ?? {};
      return Math.log((test + prior) / (train + prior));
    };
    const values = perSide((side) =>
      Float64Array.from(
        words[side].filter((_, i) => !isFitted[side][i]),
        (own) => sum(own.map(evidenceOf)),
      ),
    );
    const { effect, pValue } = ksTest({
      values,
      samples: perSide((side) => sortedSample(values[side])),
      filled: perSide((side) => values[side].length),
      designEffect: { train: 1, test: 1 },
    });
    const all = [...sharesOfWords(words)].filter(
      ([, own]) => own.train * words.train.length + own.test * words.test.length > LEAST_NAMED - 0.5,
    );
    const valueTest = { measure: 'words', effect, pValue } as const;
    if (all.length === 0) return { valueTest, change: 'its words' };
    const [word, { train, test }] =
      all[indexOfMinimum(all.map(([, own]) => -Math.abs(own.test - own.train)))];
    const change = `"${word}" in ${formatPercent(Math.min(1, train))} → ${formatPercent(Math.min(1, test))} of the texts`;
    return { valueTest, change };
  },
);
