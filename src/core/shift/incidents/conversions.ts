// The affine map that takes a column's test values back onto the distribution that is expected of them.
import { mean, quantileOfSorted, variance } from '../../numeric/summary';
import { chanceDistance, distanceBetween, distinctOf, nearestIn, quantilesOf } from './distances';
import type { Conversion } from './faults';

export interface FittedConversion extends Conversion {
  /** What is left between the samples once it is undone. */
  distance: number;
  isKnown: boolean;
}

/** The written unit, the true one, the factor and the offset. Each is tried both ways. */
const UNITS: [string, string, number, number?][] = [
  ['Fahrenheit', 'Celsius', 1.8, 32],
  ['kelvins', 'Celsius', 1, 273.15],
  ['feet', 'metres', 1 / 0.3048],
  ['centimetres', 'inches', 2.54],
  ['millimetres', 'inches', 25.4],
  ['kilometres', 'miles', 1.609344],
  ['pounds', 'kilograms', 1 / 0.45359237],
  ['square feet', 'square metres', 1 / 0.3048 ** 2],
  ['km/h', 'm/s', 3.6],
  ['litres', 'gallons', 3.785411784],
  ['degrees', 'radians', 180 / Math.PI],
];
/** Decimal prefixes, and units of time. */
const FACTORS = [10, 100, 1e3, 1e4, 1e6, 1e9, 7, 12, 24, 60, 365, 3600, 86_400];

const KNOWN: Conversion[] = [
  ...UNITS.flatMap(([written, usual, factor, offset = 0]) => [
    { factor, offset, units: { written, usual } },
    { factor: 1 / factor, offset: -offset / factor || 0, units: { written: usual, usual: written } },
  ]),
  ...[-1, ...FACTORS, ...FACTORS.map((factor) => 1 / factor)].map((factor) => ({ factor, offset: 0 })),
];

const NONE: FittedConversion = { factor: 1, offset: 0, distance: 1, isKnown: false };
/** Allows for rounding, where one value holds most rows. */
const NEAR = 1e-3;
/** A restored value this many standard deviations from a training value is that value, or ties would part. */
const SNAP = 0.02;
/** A conversion with fewer free numbers wins unless another is closer by this share of the chance distance. */
const SIMPLER_BY = 0.25;

const snapFor = (usual: Float64Array): number => SNAP * Math.sqrt(variance(quantilesOf(usual)));

/** Undoes a conversion. `usual` holds the training values. */
export function restorer({ factor, offset }: Conversion, usual: Float64Array): (value: number) => number {
  const tolerance = snapFor(usual);
  return (value) => {
    const restored = (value - offset) / factor;
    const nearest = nearestIn(usual, restored);
    return Math.abs(nearest - restored) <= tolerance ? nearest : restored;
  };
}

/** As `restorer`, for values that ascend once restored, so that the nearest training value is found in one pass. */
function restoredInOrder(
  values: Float64Array,
  { factor, offset }: Conversion,
  usual: Float64Array,
  tolerance: number,
): Float64Array {
  const restored = new Float64Array(values.length);
  for (let i = 0, at = 0; i < values.length; i++) {
    const value = (values[i] - offset) / factor;
    while (at + 1 < usual.length && usual[at + 1] - value <= value - usual[at]) at++;
    restored[i] = Math.abs(usual[at] - value) <= tolerance ? usual[at] : value;
  }
  return restored;
}

function measured(conversions: Conversion[], usual: Float64Array, test: Float64Array): FittedConversion[] {
  const tolerance = snapFor(usual);
  return conversions.map((conversion) => {
    const restored = restoredInOrder(
      conversion.factor < 0 ? test.toReversed() : test,
      conversion,
      usual,
      tolerance,
    );
    const distance = distanceBetween(usual, restored);
    return { ...conversion, distance, isKnown: KNOWN.includes(conversion) };
  });
}

const closest = (all: FittedConversion[]): FittedConversion =>
  all.reduce((best, one) => (one.distance < best.distance ? one : best), NONE);

export function knownConversion(usual: Float64Array, test: Float64Array): FittedConversion {
  const [low, high] = [0.05, 0.95].map((share) => quantileOfSorted(usual, share));
  const median = quantileOfSorted(test, 0.5);
  const near = KNOWN.filter(({ factor, offset }) => {
    const restored = (median - offset) / factor;
    return restored >= low - NEAR * Math.abs(low) && restored <= high + NEAR * Math.abs(high);
  });
  return closest(measured(near, usual, test));
}

/** A known conversion, else an offset or a factor, else both. */
export function fitConversion(usual: Float64Array, test: Float64Array): FittedConversion {
  const [before, after] = [quantilesOf(usual), quantilesOf(test)];
  const stretch = Math.sqrt(variance(after) / variance(before));
  const fitted = [
    // The median is exact where many values are tied.
    [{ factor: 1, offset: quantileOfSorted(after.map((value, k) => value - before[k]).sort(), 0.5) }],
    [{ factor: mean(after.map(Math.abs)) / mean(before.map(Math.abs)), offset: 0 }],
    [{ factor: stretch, offset: mean(after) - stretch * mean(before) }],
  ].flat();
  const all = [
    knownConversion(usual, test),
    ...measured(
      fitted.filter(({ factor }) => factor > 0 && factor < Infinity),
      usual,
      test,
    ),
  ];
  const limit = closest(all).distance + SIMPLER_BY * chanceDistance(usual.length, test.length);
  return all.find(({ distance }) => distance <= limit) ?? all[0];
}

const FEWEST_GRID_VALUES = 5;

/**
 * Whether the test values fall between the training values, and on them once the conversion is undone, as whole
 * numbers do. A real change keeps to the grid.
 */
export function restoresGrid(
  { factor, offset }: Conversion,
  usual: Float64Array,
  test: Float64Array,
): boolean {
  const tolerance = 1e-6 * Math.sqrt(variance(quantilesOf(usual)));
  const shareOnGrid = (values: Float64Array): number => {
    const within = values.filter((value) => value > usual[0] && value < usual[usual.length - 1]);
    const onGrid = within.filter((value) => Math.abs(nearestIn(usual, value) - value) <= tolerance);
    return within.length < FEWEST_GRID_VALUES ? NaN : onGrid.length / within.length;
  };
  const written = distinctOf(test);
  return shareOnGrid(written) < 0.1 && shareOnGrid(written.map((value) => (value - offset) / factor)) > 0.5;
}
