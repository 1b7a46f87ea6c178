// One value that gains a large share of the rows while the rest stay as they were.
import { clamp, mean } from '../../numeric/summary';
import { chanceDistance, countEqual, distanceBetween, distinctOf } from './distances';
import type { InputFault } from './faults';
import { bearsOut, contradicts, type Proposal, type Suspect } from './suspects';
import { meanOfKnown } from './witnesses';

export interface Spike {
  value: number;
  share: number;
  usualShare: number;
}

/** The share of the rows that must be defaulted: with a value such as 0, and with any other. */
const [LEAST_GAIN, LEAST_ODD_GAIN] = [0.04, 0.12];
/** In standard errors. Every value of every input is a candidate. */
const LEAST_Z = 5;
/** A value is new to a measurement, a column with this many values, when its share grows by this factor. */
const [MEASUREMENT_VALUES, GROWTH] = [50, 5];
/** On a scale of this many values, such as the hours, a real change seldom favours one alone. */
const SCALE_VALUES = 10;
/** The next spike, and the change in the other values, may be this share of the spike. */
const MOST_BESIDE = 1 / 3;
/** The other inputs disagree with a row's value when their error is this many times the usual. */
const DISAGREEMENT = 3;

/** The share of the rows that were given the value in place of another. */
export const gainOf = ({ share, usualShare }: Omit<Spike, 'value'>): number =>
  (share - usualShare) / (1 - usualShare);

/** The values that hold more of the test rows than chance explains, from the largest rise. */
export function spikesIn(usual: Float64Array, test: Float64Array): Spike[] {
  const spikes: Spike[] = [];
  for (let start = 0, end = 0; start < test.length; start = end) {
    while (test[end] === test[start]) end++;
    const share = (end - start) / test.length;
    if (share < MOST_BESIDE * LEAST_GAIN) continue;
    const count = countEqual(usual, test[start]);
    const pooled = (count + end - start) / (usual.length + test.length);
    const standardError = Math.sqrt(pooled * (1 - pooled) * (1 / usual.length + 1 / test.length));
    const usualShare = count / usual.length;
    if (share - usualShare > LEAST_Z * standardError) spikes.push({ value: test[start], share, usualShare });
  }
  return spikes.sort((a, b) => b.share - b.usualShare - (a.share - a.usualShare));
}

/** What programs fill gaps with: 0, a code outside the range, the mean or the median. */
function isFiller(value: number, usual: Float64Array): boolean {
  const [low, median, high] = [0, usual.length >> 1, usual.length - 1].map((place) => usual[place]);
  const isNear = (centre: number): boolean => Math.abs(value - centre) <= 0.01 * (high - low);
  return value === 0 || value < low || value > 2 * high - low || isNear(median) || isNear(mean(usual));
}

/** A filler outside the training range, with hardly a test value between the two. */
function standsApart({ value, share }: Spike, usual: Float64Array, test: Float64Array): boolean {
  const edge = clamp(value, usual[0], usual[usual.length - 1]);
  const between = test.filter((other) => (other - value) * (other - edge) < 0);
  return edge !== value && isFiller(value, usual) && between.length < MOST_BESIDE ** 2 * share * test.length;
}

export function proposeDefault({ place, train, test }: Suspect): Proposal | null {
  const [spike, next] = spikesIn(train.sorted, test.sorted) as (Spike | undefined)[];
  // A level that training lacks is priced as such.
  if (!spike || spike.value === train.levels?.length) return null;
  const { value, share, usualShare } = spike;
  const gain = gainOf(spike);
  const filler = !train.levels && isFiller(value, train.sorted);
  if (gain < (filler ? LEAST_GAIN : LEAST_ODD_GAIN) || (next && gainOf(next) > MOST_BESIDE * gain))
    return null;

  const [usualRest, rest] = [train, test].map(({ sorted }) => sorted.filter((other) => other !== value));
  const isRestAsBefore =
    distanceBetween(usualRest, rest) <=
    Math.max(chanceDistance(usualRest.length, rest.length), MOST_BESIDE * gain);
  const values = train.levels || share < GROWTH * usualShare ? 0 : distinctOf(train.sorted).length;
  const isApart = values >= SCALE_VALUES && standsApart(spike, train.sorted, test.sorted);
  const isNew = isApart || values >= Math.min(MEASUREMENT_VALUES, train.sorted.length / 2);
  // One value in every row may be one day's or one site's.
  const isPlain = isApart || (isNew && (rest.length > 0 ? isRestAsBefore : filler));
  const fault = (ambiguous: boolean): InputFault => ({
    kind: 'default',
    places: [place],
    ...spike,
    ambiguous,
  });
  return {
    plainRepair: isPlain ? test.values.map((own) => (own === value ? NaN : own)) : null,
    judge({ isCalm, testimony }) {
      if (isCalm ? isPlain : isApart && rest.length > 0) return fault(false);
      if (isCalm) {
        const isOdd = values >= SCALE_VALUES && rest.length > 0 && gain >= LEAST_ODD_GAIN;
        return isRestAsBefore && (isOdd ? !bearsOut(testimony()) : contradicts(testimony()))
          ? fault(!isNew)
          : null;
      }
      if (!isNew || bearsOut(testimony())) return null;
      const { errors, usualError } = testimony();
      const errorOn = (holds: boolean): number =>
        meanOfKnown(errors.filter((_, i) => (test.values[i] === value) === holds));
      const disagrees = errorOn(true) > DISAGREEMENT * Math.max(usualError, errorOn(false) || 0);
      const isTelling =
        rest.length > 0 ? (isPlain && gain >= LEAST_ODD_GAIN) || disagrees : filler && disagrees;
      return isTelling ? fault(false) : null;
    },
  };
}
