// Which encoded inputs the ridge takes. A wide table is screened, so that no decomposition grows with its width.
import { binSums, mostRelevant, type Association, relevanceOf } from '../../encoding/screening';
import { indicesWhere, pick } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { FOLDS, type RegressionProblem } from './problem';

/** Up to this many inputs all enter: their decomposition costs less than the search for a curved basis. */
const MOST_UNSCREENED = 128;
/** The same where the linear basis alone is asked for. */
const MOST_UNSCREENED_LINEAR = 600;
/** Of a screened table, at least the first number of inputs enter, and at most the second. */
const [FEWEST_SCREENED, MOST_SCREENED] = [12, 384];
/** Between those, Benjamini and Hochberg's rule at this rate decides: many weak inputs pass, a few do not. */
const FALSE_DISCOVERY_RATE = 0.3;

export interface Inputs {
  /** Columns of the encoded sample, ascending. */
  columns: number[];
  /** For each of them: how much it says of the target. */
  relevance: Float64Array;
}

export interface InputChoice {
  /** The labels chose the columns, so only other rows can judge a fit to them. */
  screened: boolean;
  /** Reads no label of the rows in those folds. */
  without: (folds: number[]) => Inputs;
}

/** A column that is constant in training has no coefficient to learn, and would only add prior variance. */
function varyingColumns({ rows, cols, data }: Matrix): number[] {
  const varies = (j: number): boolean => {
    for (let i = 1; i < rows; i++) if (data[i * cols + j] !== data[j]) return true;
    return false;
  };
  return Array.from(indicesWhere(cols, varies));
}

function screen(varying: number[], { excess, pValues }: Association): number[] {
  const sorted = pick(pValues, varying).sort();
  const limit = sorted.findLast((p, k) => p <= (FALSE_DISCOVERY_RATE * (k + 1)) / sorted.length) ?? -1;
  const strongest = new Set(mostRelevant(pick(excess, varying), FEWEST_SCREENED));
  const kept = varying.filter((j, place) => pValues[j] <= limit || strongest.has(place));
  return mostRelevant(pick(excess, kept), MOST_SCREENED).map((place) => kept[place]);
}

export function chooseInputs({ x, responses, foldOf }: RegressionProblem, linearOnly: boolean): InputChoice {
  const varying = varyingColumns(x.train);
  const screened = varying.length > (linearOnly ? MOST_UNSCREENED_LINEAR : MOST_UNSCREENED);
  if (linearOnly && !screened) {
    return { screened, without: () => ({ columns: varying, relevance: new Float64Array(varying.length) }) };
  }
  const sums = binSums(x.train, responses, foldOf, FOLDS);
  return {
    screened,
    without(folds) {
      const relevance = relevanceOf(sums.filter((_, fold) => !folds.includes(fold)));
      const columns = screened ? screen(varying, relevance) : varying;
      return { columns, relevance: pick(relevance.excess, columns) };
    },
  };
}
