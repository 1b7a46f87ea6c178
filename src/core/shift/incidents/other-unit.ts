// A column in another unit or with an offset, in every test row or in some.
import { chanceDistance, countEqual, distanceBetween, distinctOf } from './distances';
import { fitConversion, knownConversion, restorer, restoresGrid } from './conversions';
import type { Conversion, InputFault } from './faults';
import { bearsOut, contradicts, type Proposal, type Surroundings, type Suspect } from './suspects';
import { meanOfKnown } from './witnesses';

/** With fewer, a change in the values' shares looks like a conversion. */
const FEWEST_VALUES = 5;
/** Distances: a smaller move is drift, and past the second the samples hardly overlap. */
const [LEAST_MOVE, APART] = [0.2, 0.9];
/** Undoing the fault must leave no more than this share of the distance, unless chance explains the rest. */
const LEFT = 0.25;
/** No real change multiplies a whole column by this. */
const ORDER_OF_MAGNITUDE = 10;
const FEWEST_CONVERTED_ROWS = 50;
const MANY_ZEROS = 0.25;

export const isVast = ({ factor }: Conversion): boolean => Math.max(factor, 1 / factor) >= ORDER_OF_MAGNITUDE;

function unitFault(place: number, { factor, offset, units }: Conversion, ambiguous: boolean): InputFault {
  return { kind: 'unit', places: [place], factor, offset, ...(units && { units }), ambiguous };
}

/** Where the whole table moved, the column is held against what the other inputs expect of it. */
function amidShift(
  { place, test, distance }: Suspect,
  { testimony, isCalm }: Surroundings,
): InputFault | null {
  if (isCalm || distance < APART - LEAST_MOVE || bearsOut(testimony())) return null;
  const { expected, errors, usualError } = testimony();
  const [known, given] = [knownConversion(expected, test.sorted), distanceBetween(expected, test.sorted)];
  // Some known factor fits any other place or season, so only a moved decimal point or a temperature speaks for itself.
  const decades = Math.abs(Math.log10(known.factor));
  const isDecimal = decades >= 1 && Math.abs(decades - Math.round(decades)) < 1e-9;
  const isRestored = known.distance <= (isDecimal && decades > 1.5 ? 2 : 1) * LEFT * given;
  const disagrees = contradicts(testimony()) && meanOfKnown(errors) > usualError / LEFT;
  const isPlain = isDecimal || (known.offset !== 0 && given >= APART);
  return isRestored && (isPlain || disagrees) ? unitFault(place, known, !isPlain) : null;
}

/** A factor leaves 0 where it is, so in a column that is often 0 only the other values show it. */
function withoutZeros(suspect: Suspect): Suspect {
  const { train, test } = suspect;
  if ([train, test].some(({ sorted }) => countEqual(sorted, 0) < MANY_ZEROS * sorted.length)) return suspect;
  const [usual, given] = [train, test].map(({ sorted }) => sorted.filter((value) => value !== 0));
  return {
    place: suspect.place,
    train: { ...train, sorted: usual },
    test: { ...test, sorted: given },
    distance: distanceBetween(usual, given),
    chance: chanceDistance(usual.length, given.length),
  };
}

export function proposeUnit(whole: Suspect): Proposal | null {
  const suspect = withoutZeros(whole);
  const { place, train, test, distance, chance } = suspect;
  if (train.levels || distance <= chance) return null;
  if ([train, test].some(({ sorted }) => distinctOf(sorted).length < FEWEST_VALUES)) return null;
  const found = fitConversion(train.sorted, test.sorted);
  const isRestored =
    found.distance <= Math.min(distance / 2, Math.max(chance, LEFT * distance)) &&
    (suspect === whole || found.offset === 0);
  const isPlain =
    isRestored &&
    (restoresGrid(found, train.sorted, test.sorted) ||
      (found.isKnown && found.distance <= chance && (isVast(found) || distance >= APART)));
  return {
    plainRepair: isPlain ? test.values.map(restorer(found, whole.train.sorted)) : null,
    judge(surroundings) {
      const { background, isCalm, testimony } = surroundings;
      // Two free numbers fit too much where other inputs moved as well.
      if (!isCalm && !found.isKnown && found.factor !== 1 && found.offset !== 0)
        return amidShift(whole, surroundings);
      if (isPlain && (isCalm || !bearsOut(testimony()))) return unitFault(place, found, false);
      const standsOut = isRestored && distance >= Math.max(LEAST_MOVE, isCalm ? 0 : 2 * background);
      if (standsOut && contradicts(testimony())) return unitFault(place, found, true);
      return amidShift(whole, surroundings);
    },
  };
}

/** Rows from a source with another unit stand apart, and one known conversion gives them the usual distribution. */
export function proposePartialUnit({ place, train, test, chance }: Suspect): Proposal | null {
  if (train.levels || distinctOf(train.sorted).length < FEWEST_VALUES) return null;
  const [low, high] = [train.sorted[0], train.sorted[train.sorted.length - 1]];
  const isOutside = (value: number): boolean => value < low || value > high;
  const [apart, rest] = [test.sorted.filter(isOutside), test.sorted.filter((value) => !isOutside(value))];
  if (Math.min(apart.length, rest.length) < FEWEST_CONVERTED_ROWS) return null;
  const known = knownConversion(train.sorted, apart);
  const restore = restorer(known, train.sorted);
  const repair = (value: number): number => (isOutside(value) ? restore(value) : value);
  const limit = Math.min(
    LEAST_MOVE,
    Math.max(LEAST_MOVE / 2, chanceDistance(train.sorted.length, apart.length)),
  );
  const isRestored =
    known.distance <= limit &&
    distanceBetween(train.sorted, test.sorted.map(repair).sort()) <= Math.max(chance, limit);
  // A tail that has grown starts at the edge of the range.
  const median = apart[apart.length >> 1];
  const isDetached = Math.max(low - median, median - high) > (high - low) / 2;
  if (!isRestored || !(isVast(known) || (known.offset !== 0 && isDetached))) return null;
  const fault = { ...unitFault(place, known, false), outside: [low, high] as [number, number] };
  return { plainRepair: test.values.map(repair), judge: () => fault };
}
