// What the test predictions look like, where one simple conversion gives them the expected distribution.
import { formatNumber } from '../../format';
import { knownConversion } from './conversions';
import { chanceDistance, distanceBetween } from './distances';
import { isVast } from './other-unit';

/** Each with what undoes it. */
const CURVES: [string, (value: number) => number][] = [
  ['logarithms', Math.exp],
  ['logarithms of 1 plus the value', Math.expm1],
  ['base-10 logarithms', (value) => 10 ** value],
  ['log-odds', (value) => 1 / (1 + Math.exp(-value))],
  ['values exponentiated once too often', (value) => Math.log(Math.max(value, 0))],
];
/** The samples must lie this far apart, and the conversion leave no more than this share of that. */
const [LEAST_DISTANCE, LEFT] = [0.4, 1 / 3];

/** Completes "look like". Both samples are ascending. */
export function scaleOf(expected: Float64Array, given: Float64Array): string | null {
  const distance = distanceBetween(expected, given);
  if (distance < Math.max(LEAST_DISTANCE, chanceDistance(expected.length, given.length))) return null;
  const known = knownConversion(expected, given);
  const size = formatNumber(Math.max(known.factor, 1 / known.factor));
  const all = [
    {
      name: `values ${size} times too ${known.factor > 1 ? 'large' : 'small'}`,
      left: isVast(known) ? known.distance : 1,
    },
    ...CURVES.map(([name, undo]) => ({ name, left: distanceBetween(expected, given.map(undo)) })),
  ];
  const best = Math.min(...all.map(({ left }) => left));
  // Where several fit, as two logarithms may, the likelier comes first.
  const limit = Math.min(LEFT * distance, best + 0.02);
  return all.find(({ left }) => left <= limit)?.name ?? null;
}
