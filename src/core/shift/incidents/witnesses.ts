// Whether the other inputs bear out a column's test values. A real change moves what they predict of the column;
// a fault in the column alone leaves that as it was.
import { tabulate } from '../../numeric/buffers';
import { dot, mean, variance } from '../../numeric/summary';
import { seededRandom } from '../../numeric/random';
import { drawValues, fitColumnModel, predictColumn } from './column-model';
import { quantilesOf, rankIn } from './distances';
import { type Sample, sampleOf, type TrainingProfile } from './profile';

export interface Testimony {
  /** The values that the other inputs lead one to expect in the test rows. */
  expected: Float64Array;
  /** How far those moved, as a share of how far a real change of the column would move them. */
  followed: number;
  /** Whether a real change would have moved them by enough to see. */
  canTell: boolean;
  /** The squared error of the column's rank in each test row; NaN for a gap. */
  errors: Float64Array;
  /** Its mean over held-out training rows. */
  usualError: number;
}

/** In standard errors. */
const LEAST_POWER = 4;

export const meanOfKnown = (values: Float64Array): number =>
  mean(values.filter((value) => !Number.isNaN(value)));

function errorsOf(predicted: Float64Array, values: Float64Array, sorted: Float64Array): Float64Array {
  return values.map((value, i) => (rankIn(sorted, value) - predicted[i]) ** 2);
}

/** `cells` has the test sample of every input. */
export function testimonyOn(profile: TrainingProfile, place: number, cells: Sample[]): Testimony {
  const [train, test] = [profile.inputs[place], cells[place]];
  const model = fitColumnModel(profile, train);
  const { response, heldOut } = model;
  const predicted = predictColumn(model, (j) => cells[j].values, test.values.length);
  const usualError = mean(tabulate(response.length, (i) => (response[i] - heldOut[i]) ** 2));
  // Were rows chosen by this column alone, the predictions would move by this share of the column's own move.
  const slope = Math.max(0, 1 - usualError / variance(response));
  const filled = predicted.filter((_, i) => !Number.isNaN(test.values[i]));
  const random = seededRandom(profile.seed, 'donors');
  const expected =
    slope > 0 ? sampleOf(drawValues(model, train.values, filled, random)).sorted : train.sorted;

  const before = quantilesOf(train.sorted);
  const [moved, followed] = [test.sorted, expected].map((sorted) =>
    quantilesOf(sorted).map((value, k) => value - before[k]),
  );
  const rankMove = mean(test.sorted.map((value) => rankIn(train.sorted, value))) - mean(response);
  const standardError = Math.sqrt(variance(heldOut) * (1 / heldOut.length + 1 / filled.length));
  return {
    expected,
    followed: dot(followed, moved) / (slope * dot(moved, moved)) || 0,
    canTell:
      slope * Math.abs(rankMove) > LEAST_POWER * standardError && slope * response.length > LEAST_POWER ** 2,
    errors: errorsOf(predicted, test.values, train.sorted),
    usualError,
  };
}
