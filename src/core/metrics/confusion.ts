// Metrics of the confusion matrix. Within a mean over classes an empty ratio counts as 0, as in scikit-learn.
import { tabulate } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import type { Classified, ClassMetric } from './metric';
import { timesRowWeights } from './row-weights';

/** One class's shares of all rows. */
export interface ClassTally {
  /** Of this class, and predicted as it. */
  hits: number;
  actual: number;
  predicted: number;
}

/** One class's term of a metric, with its derivatives in the three shares. */
export interface ClassTerm {
  value: number;
  byHits: number;
  byActual: number;
  byPredicted: number;
}

function tallyClasses(
  { rows, cols, data }: Matrix,
  { predicted, unseenClasses = 0 }: Classified,
  weights?: Float64Array,
): ClassTally[] {
  const [hits, actual, called] = [0, 1, 2].map(() => new Float64Array(cols));
  let total = 0;
  for (let i = 0; i < rows; i++) {
    const weight = weights ? weights[i] : 1;
    total += weight;
    called[predicted[i]] += weight;
    hits[predicted[i]] += weight * data[i * cols + predicted[i]];
    for (let k = 0; k < cols; k++) actual[k] += weight * data[i * cols + k];
  }
  const known = Array.from(hits, (_, k) => ({
    hits: hits[k] / total,
    actual: actual[k] / total,
    predicted: called[k] / total,
  }));
  // A class that training lacks is never predicted, so all that matters is that it occurs.
  const unseen = { hits: 0, actual: Number.EPSILON, predicted: 0 };
  return [...known, ...new Array<ClassTally>(unseenClasses).fill(unseen)];
}

export const NO_TERM: ClassTerm = { value: NaN, byHits: 0, byActual: 0, byPredicted: 0 };

/** hits ÷ (`ofActual`·actual + `ofPredicted`·predicted). */
export function hitsOver(
  { hits, actual, predicted }: ClassTally,
  ofActual: number,
  ofPredicted: number,
): ClassTerm {
  const whole = ofActual * actual + ofPredicted * predicted;
  if (!(whole > 0)) return NO_TERM;
  const [value, byHits] = [hits / whole, 1 / whole];
  return { value, byHits, byActual: -ofActual * value * byHits, byPredicted: -ofPredicted * value * byHits };
}

/** The positive class alone, or else the mean over the classes that occur or are predicted. */
export function positiveOrMacro(tallies: ClassTally[], positive: number | null): number[] {
  return meanOver(
    tallies.map(({ actual, predicted }, k) => (positive === null ? actual + predicted > 0 : k === positive)),
  );
}

export function meanOver(counted: boolean[]): number[] {
  const count = counted.filter(Boolean).length;
  return counted.map((counts) => (counts ? 1 / count : 0));
}

function writeInfluence(
  { rows, cols, data }: Matrix,
  predicted: Int32Array,
  byActual: Float64Array,
  byHits: Float64Array,
  byPredicted: Float64Array,
): void {
  for (let i = 0; i < rows; i++) {
    const called = predicted[i];
    for (let k = 0; k < cols; k++) data[i * cols + k] = byActual[k] + byPredicted[called];
    data[i * cols + called] += byHits[called];
  }
}

/** Σₖ weightₖ·termₖ. */
export function confusionMetric(
  termOf: (tally: ClassTally) => ClassTerm,
  weightsOf: (tallies: ClassTally[], positive: number | null) => number[],
): Pick<ClassMetric, 'needs' | 'expected' | 'influence'> {
  const termsOf = (
    chances: Matrix,
    model: Classified,
    rowWeights?: Float64Array,
  ): (ClassTerm & { weight: number })[] => {
    const tallies = tallyClasses(chances, model, rowWeights);
    return weightsOf(tallies, model.positive).map((weight, k) => ({ ...termOf(tallies[k]), weight }));
  };
  return {
    needs: 'classes',
    expected(chances, model, weights) {
      const terms = termsOf(chances, model, weights).filter(({ weight }) => weight > 0);
      if (terms.every(({ value }) => Number.isNaN(value))) return NaN;
      return terms.reduce((total, { weight, value }) => total + weight * (value || 0), 0);
    },
    influence(chances, model, weights, room) {
      const terms = termsOf(chances, model, weights);
      // A class is never taken to hold less than one row, or its single rows would count without limit.
      const sizes = terms.map(({ weight, byHits }) => weight * Math.min(1, chances.rows / byHits));
      const [byActual, byHits, byPredicted] = (['byActual', 'byHits', 'byPredicted'] as const).map((slope) =>
        tabulate(terms.length, (k) => sizes[k] * terms[k][slope]),
      );
      const plain = { ...chances, data: room ?? new Float64Array(chances.data.length) };
      writeInfluence(plain, model.predicted, byActual, byHits, byPredicted);
      return timesRowWeights(plain, weights);
    },
  };
}
