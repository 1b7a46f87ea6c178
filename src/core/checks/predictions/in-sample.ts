// Whether the user's predictions for the training rows come from a model that was fitted on those rows.
import type { Folds } from '../../table/folds/folds';
import type { ScoredRows } from '../../forecast/scored-rows';
import type { DraftFinding } from '../../findings';
import { formatNumber, formatPercent, quoteColumn } from '../../format';
import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { type Matrix, pickRows } from '../../numeric/matrix';
import { type Random, sampleIndices, seededRandom } from '../../numeric/random';
import { ascendingOrder, mean, sum, variance } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import {
  errorCount,
  FEWEST_OWN_ERRORS,
  isLeastSquaresFit,
  isSureOnlyOfTraining,
  LEAST_SINGLE_Z,
  returnsLabels,
} from './exact-fits';
import { type CheckedRows, measureMemorisation } from './memorisation';
import { leadingResponses, meanSquares, responseOf } from '../responses';

interface InSampleContext {
  /** Our own model's held-out scores for the same training rows. */
  ownScores: Matrix;
  /** The model as the user named it, and the column at which the finding is placed. */
  name: string;
  column: string;
  seed: number;
  /** An input is absent from the test file, so the user's model may know far more than ours can. */
  inputAbsent?: boolean;
}

const FEWEST_ROWS = 20;
const ROWS_A_SIDE = 1500;
const MOST_RESPONSES = 3;
// The limits were set between honest and in-sample forests, boosting and neighbours on the field suite's tables.
/** The user's loss as a share of ours: at which the trees are worth fitting, and at which next to none is left. */
const [SUSPECT_LOSS, VANISHED_LOSS] = [0.85, 0.05];
/** Averaged models have a steep slope, and folds add to the departure, so each z is capped below their limit. */
const [MOST_SLOPE_Z, MOST_DEPARTURE_Z, LEAST_TOTAL_Z] = [3.2, 4.8, 5];
const LEAST_SLOPE = 0.95;
/** A loss below this share of the target's variance may be no noise at all. */
const LEAST_NOISE = 0.005;

/** Half the mean squared difference between neighbours in a group or in time: the noise that random folds leave. */
function neighbourNoise(y: Float64Array, { by, unitOf }: Folds, classes: boolean): number {
  if (by !== 'group' && by !== 'time') return Infinity;
  const order = ascendingOrder(unitOf);
  const pairs = indicesWhere(
    order.length,
    (i) => i > 0 && (by === 'time' || unitOf[order[i]] === unitOf[order[i - 1]]),
  );
  const steps = tabulate(pairs.length, (k) => y[order[pairs[k]]] - y[order[pairs[k] - 1]]);
  return pairs.length ? mean(steps.map((step) => (classes ? Number(step !== 0) : step ** 2 / 2))) : Infinity;
}

/** Rows with a prediction. Copies of a training row count once. */
function sampleRows(scored: ScoredRows, random: Random): PerSide<Uint32Array> {
  const { by, unitOf } = scored.folds;
  return perSide((side) => {
    const seen = new Set<number>();
    const isNew = (i: number): boolean =>
      side === 'test' || by !== 'repeat' || seen.size < seen.add(unitOf[i]).size;
    const usable = indicesWhere(
      scored[side].y.length,
      (i) => Number.isFinite(scored[side].prediction[i]) && isNew(i),
    );
    return sampleIndices(usable.length, ROWS_A_SIDE, random).map((k) => usable[k]);
  });
}

function followsNoise(scored: ScoredRows, { ownScores, seed, inputAbsent }: InSampleContext): boolean {
  const random = seededRandom(seed, 'in-sample');
  const places = sampleRows(scored, random);
  if (places.train.length < FEWEST_ROWS) return false;
  const rows = perSide((side): CheckedRows => {
    const [{ x, y, scores, weight }, at] = [scored[side], places[side]];
    return { x: pickRows(x, at), y: pick(y, at), scores: pickRows(scores, at), weight: pick(weight, at) };
  });
  const { train } = rows;
  const classes = scored.task === 'classification';
  const own = pickRows(ownScores, places.train);
  const [losses, ownLosses] = [train.scores, own].map((scores) => meanSquares(train.y, scores));
  // Our loss under folds of groups or times overstates the noise in a row whose neighbours were seen.
  const noise = Math.min(sum(ownLosses), neighbourNoise(scored.train.y, scored.folds, classes));
  const spread = sum(losses.map((_, k) => variance(responseOf(train, k))));
  const isNoisy = noise > LEAST_NOISE * spread && (!classes || errorCount(train.y, own) >= FEWEST_OWN_ERRORS);

  const responses = leadingResponses(ownLosses, MOST_RESPONSES);
  if (isNoisy && returnsLabels(train, own, spread)) return true;
  if (inputAbsent) return false;
  if (classes && isNoisy && isSureOnlyOfTraining(rows)) return true;
  if (!(sum(losses) < SUSPECT_LOSS * sum(ownLosses))) return false;

  const { slope, slopeZ, departureZ, treeLoss } = measureMemorisation(rows, responses, random);
  const loss = sum(pick(losses, responses));
  if (!(loss < SUSPECT_LOSS * treeLoss && slope >= LEAST_SLOPE)) return false;
  if (isNoisy && sum(losses) < VANISHED_LOSS * noise && departureZ >= LEAST_SINGLE_Z) return true;
  return Math.min(slopeZ, MOST_SLOPE_Z) + Math.min(departureZ, MOST_DEPARTURE_Z) >= LEAST_TOTAL_Z;
}

function compareErrors({ task, train }: ScoredRows, ownScores: Matrix): string {
  const [theirs, ours] = [train.scores, ownScores].map((scores) =>
    task === 'regression'
      ? formatNumber(Math.sqrt(meanSquares(train.y, scores)[0]))
      : formatPercent(1 - errorCount(train.y, scores) / train.y.length),
  );
  return `${task === 'regression' ? 'RMSE' : 'accuracy'} ${theirs} where our model has ${ours} on held-out rows`;
}

function reasonToDoubt(scored: ScoredRows, context: InSampleContext): string | null {
  if (scored.train.y.length < FEWEST_ROWS) return null;
  if (followsNoise(scored, context))
    return `it follows their noise, with ${compareErrors(scored, context.ownScores)}`;
  return scored.task === 'regression' && isLeastSquaresFit(scored)
    ? 'its errors there cancel exactly, as only those of a least-squares fit do'
    : null;
}

/** Test labels are never read. */
export function checkInSample(scored: ScoredRows, context: InSampleContext): DraftFinding[] {
  const reason = reasonToDoubt(scored, context);
  if (reason === null) return [];
  const { column } = context;
  const message = `${quoteColumn(context.name)} looks fitted in sample, on the training rows themselves: ${reason}.`;
  return [
    {
      code: 'in-sample-predictions',
      severity: 'warning',
      message,
      columns: [column],
      at: { side: 'train', column },
    },
  ];
}
