// How the forecast would have done on the training rows' own periods or groups.
import { type DataColumn, isNumeric } from '../table/dataset';
import { screenFeatures } from '../encoding/screening';
import { formatDate, formatNumber, listWords } from '../format';
import { crossFitTrees } from '../learners/trees/cross-fit';
import { indicesWhere, pick, tabulate } from '../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickColumns, pickRows, rowOf } from '../numeric/matrix';
import { sampleIndices, seededRandom } from '../numeric/random';
import { ascendingOrder, maximum, mean, variance } from '../numeric/summary';
import { defineTask, type Executor } from '../runtime/executor';

/** One block of the training rows: its mean loss, and what the other rows made one expect. */
export interface BacktestBlock {
  label: string;
  rows: number;
  expected: number;
  observed: number;
  /** Of their difference, from sampling alone. */
  variance: number;
}

interface Block {
  label: string;
  /** Places among the scored training rows: its own, and those that it is forecast from. */
  own: Uint32Array;
  others: Uint32Array;
}

const MOST_BLOCKS = 6;
const FEWEST_ROWS = 25;
const MOST_FITTED_ROWS = 2000;
const MOST_FEATURES = 12;

/** Blocks of like size in the order of `keys`, which part no tie. NaN keys are in none. */
function blocksAlong(keys: Float64Array): Uint32Array[] {
  const keyed = indicesWhere(keys.length, (i) => !Number.isNaN(keys[i]));
  const order = ascendingOrder(pick(keys, keyed)).map((k) => keyed[k]);
  const size = Math.max(FEWEST_ROWS, order.length / MOST_BLOCKS);
  const blocks: Uint32Array[] = [];
  for (let start = 0, end: number; start < order.length; start = end) {
    end = order.length - start < 1.5 * size ? order.length : start + Math.ceil(size);
    while (end < order.length && keys[order[end]] === keys[order[end - 1]]) end++;
    blocks.push(order.subarray(start, end));
  }
  return blocks.filter(({ length }) => length >= FEWEST_ROWS);
}

/** Each period is forecast from the earlier ones, and each block of groups from all the others. */
function blocksOf(column: DataColumn, by: 'time' | 'group', rows: Uint32Array): Block[] {
  const keys = isNumeric(column) ? pick(column.values.train, rows) : pick(column.codes.train, rows);
  const show = (key: number): string => {
    if (!isNumeric(column)) return column.levels[key] ?? 'missing';
    return column.type === 'date' ? formatDate(key) : formatNumber(key, 8);
  };
  const blocks = blocksAlong(keys).map((own) => {
    const [first, last] = [keys[own[0]], keys[own[own.length - 1]]];
    const others = indicesWhere(keys.length, (i) => keys[i] < first || (by === 'group' && keys[i] > last));
    const span = first === last ? show(first) : `${show(first)} to ${show(last)}`;
    return {
      own,
      others,
      label: by === 'time' ? span : listWords([...new Set(pick(keys, own))].map(show), 2),
    };
  });
  return blocks.filter(({ others }) => others.length >= FEWEST_ROWS);
}

/** The mean loss that trees fitted to the other rows expect of a block. */
const forecastBlock = defineTask(
  'forecastBlock',
  (request: { x: Matrix; loss: Float64Array; block: Matrix; seed: number }): number => {
    const unit = mean(request.loss);
    if (!(unit > 0)) return 0;
    const y = request.loss.map((loss) => loss / unit);
    const settings = { link: 'log', folds: 3, rate: 0.2, rounds: 40, patience: 5, depth: 3 } as const;
    const { heldOut, others } = crossFitTrees(
      request.x,
      y,
      request.block,
      seededRandom(request.seed, 'backtest'),
      settings,
    );
    return (unit * mean(others)) / mean(heldOut);
  },
);

/** `x`, `scores` and `loss` are of the training rows `rows`. Empty where those make fewer than two blocks. */
export async function backtest(
  train: { rows: Uint32Array; x: Matrix; scores: Matrix; loss: Float64Array } & {
    by: 'time' | 'group';
    column: DataColumn;
    seed: number;
  },
  executor: Executor,
): Promise<BacktestBlock[]> {
  const { loss, by, column, seed } = train;
  const blocks = blocksOf(column, by, train.rows);
  if (blocks.length < 2) return [];
  const topScore = tabulate(train.scores.rows, (i) => maximum(rowOf(train.scores, i)));
  const x = joinColumns(
    pickColumns(train.x, screenFeatures(train.x, loss.map(Math.sqrt), MOST_FEATURES)),
    asColumn(topScore),
  );
  const random = seededRandom(seed, 'backtest rows');
  const expected = await Promise.all(
    blocks.map(({ own, others }) => {
      const fitted = sampleIndices(others.length, MOST_FITTED_ROWS, random).map((k) => others[k]);
      return executor.run(forecastBlock, {
        x: pickRows(x, fitted),
        loss: pick(loss, fitted),
        block: pickRows(x, own),
        seed,
      });
    }),
  );
  return blocks.map(({ label, own, others }, k) => ({
    label,
    rows: own.length,
    expected: expected[k],
    observed: mean(pick(loss, own)),
    variance: variance(loss) * (1 / own.length + 1 / others.length),
  }));
}
