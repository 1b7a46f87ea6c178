// Predictions that were held out at random, for test rows that are new groups or a later time.
import type { Folds } from '../../table/folds/folds';
import { formatNumber, quoteColumn } from '../../format';
import type { Doubt } from '../../forecast/result';

/** Mean losses on the training rows. */
export interface FoldLosses {
  /** Our model's, with whole groups or periods held out, and with rows held out at random. */
  strict: number;
  random: number;
  theirs: number;
}

/**
 * Strict folds must cost our model the first factor, and the user's model must beat that figure by the second.
 * A model that is far better than ours can remember groups that ours hardly does.
 */
const SIGNS = [
  { cost: 1.5, lead: 1.5 },
  { cost: 1.2, lead: 4 },
];

const REMEDIES: Record<Folds['by'], [rows: string, splitter: string]> = {
  row: ['rows', 'KFold'],
  repeat: ['copies of a row', 'GroupKFold'],
  group: ['groups', 'GroupKFold'],
  time: ['periods', 'TimeSeriesSplit'],
};

/** How many times larger the model's loss should be on rows as new as the test rows; null if it seems honest. */
export function heldOutAtRandom(
  { strict, random, theirs }: FoldLosses,
  { by }: Folds,
  name: string,
): { ratio: number; doubt: Doubt } | null {
  if (!(theirs > 0 && SIGNS.some(({ cost, lead }) => strict >= cost * random && strict >= lead * theirs)))
    return null;
  // What knowing the group saves is a loss of its own, the same for any model.
  const ratio = Math.min(strict, theirs + strict - random) / theirs;
  const [units, splitter] = REMEDIES[by];
  const reason = `${quoteColumn(name)} looks held out at random: with whole ${units} held out, our model's loss is ${formatNumber(strict / random, 2)} times as large. The forecast allows for that; predictions from scikit-learn's ${splitter} would settle it.`;
  return { ratio, doubt: { kind: 'random-folds', reason } };
}
