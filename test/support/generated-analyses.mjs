// Small analyses of every kind, from a seed: the task, the user's models, what moved, and the options.
import { seededRandom } from '../../src/core/numeric/random';
import { StageCache } from '../../src/core/runtime/cache';
import { simulate } from './simulate.mjs';
import { sourceOf } from './tables.mjs';

const ROWS = 240;
const TASKS = ['number', 'two classes', 'three classes'];
const MOVES = ['nothing', 'inputs', 'relation', 'last rows', 'one region'];
const METRICS = {
  number: [undefined, 'mae', 'r2', 'wape', 'bias'],
  'two classes': [undefined, 'auc', 'recall', 'average-precision', 'specificity', 'precision', 'log-loss'],
  'three classes': [undefined, 'f1', 'balanced-accuracy', 'brier'],
};

const logistic = (value) => 1 / (1 + Math.exp(-value));

/** The columns of a model whose own idea of the signal is `guess`. */
function predictionOf(task, name, guess) {
  if (task === 'number') return { [name]: 5 + guess };
  if (task === 'two classes') return { [name]: logistic(2 * guess) };
  const [low, high] = [logistic(-2 * guess - 1.5), logistic(2 * guess - 1.5)];
  return { [`${name}_low`]: low, [`${name}_mid`]: 1 - low - high, [`${name}_high`]: high };
}

function targetOf(task, value) {
  if (task === 'number') return 5 + value;
  if (task === 'two classes') return value > 0 ? 'yes' : 'no';
  return value < -0.75 ? 'low' : value > 0.75 ? 'high' : 'mid';
}

/** Tasks, numbers of models and moves come round in turn, so that every task meets every move in 15 seeds. */
export function generatedAnalysis(seed) {
  const random = seededRandom(seed, 'analysis');
  const [task, move] = [TASKS[seed % 3], MOVES[seed % 5]];
  const models = ['first', 'second'].slice(0, Math.floor(seed / 3) % 3);
  const sometimes = (options, chance = 1 / 3) => (random() < chance ? options : {});
  const data = simulate(
    (z, isTest, i) => {
      const [a, b, region] = [z() + (isTest && move === 'inputs' ? 0.8 : 0), z(), 'NSEW'[i % 4]];
      const isChanged =
        isTest && { relation: true, 'last rows': i >= 0.75 * ROWS, 'one region': region === 'S' }[move];
      const signal = a + 0.7 * Math.sin(2 * b);
      const y = targetOf(task, (isChanged ? 1 - signal : signal) + (region === 'W' ? 1.3 : 0.6) * z());
      const guesses = { first: signal + 0.2 * z(), second: 0.6 * a + 0.5 * z() };
      const predictions = models.map((name) => predictionOf(task, name, guesses[name]));
      return Object.assign(
        { day: i + (isTest ? ROWS : 0), a, b, region, years: Math.exp(z() / 2) },
        ...predictions,
        { y },
      );
    },
    { rows: [ROWS, ROWS], seed },
  );
  const options = {
    target: 'y',
    prediction: models.map((name) => (task === 'three classes' ? `${name}_*` : name)),
    metric: METRICS[task][Math.floor(random() * METRICS[task].length)],
    ...sometimes({ time: 'day' }, move === 'last rows' ? 1 : 1 / 4),
    ...sometimes({ by: 'region' }, 1 / 2),
    ...sometimes({ sampleWeight: 'years' }),
    ...(task === 'two classes' && {
      ...sometimes({ cost: 'fp=1,fn=6,tp=-0.5' }, 1 / 2),
      ...sometimes({ top: '20%' }),
      ...sometimes({ threshold: 0.3 }),
    }),
  };
  const cache = new StageCache();
  /** With a label for every so many rows, or none. */
  const analyze = (every) => {
    const lines = data.truth.flatMap((y, row) => (row % every === 0 ? `${row},${y}` : []));
    const testLabels = lines.length > 0 ? sourceOf(['row,y', ...lines].join('\n'), 'labels.csv') : undefined;
    return data.analyze(options, { cache }, { ...data.sources, testLabels });
  };
  return { name: `${task}, ${models.length} of the user's, ${move} moved`, options, analyze };
}
