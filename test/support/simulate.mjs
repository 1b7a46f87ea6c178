import { normal, seededRandom } from '../../src/core/numeric/random';
import { runAnalysis } from './analyze.mjs';
import { optionsOf, sourcesOf } from './tables.mjs';

const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');

/** Rows from `draw(z, isTest, i)`, where z() is standard normal. The test file lacks `y`; `truth` holds it. */
export function simulate(draw, { rows = [600, 600], seed = 1 } = {}) {
  const random = seededRandom(seed, 'simulate');
  const [train, test] = rows.map((length, side) =>
    Array.from({ length }, (_, i) => draw(() => normal(random), side === 1, i)),
  );
  const unlabelled = test.map((row) =>
    Object.fromEntries(Object.entries(row).filter(([name]) => name !== 'y')),
  );
  const truth = test.map(({ y }) => y);
  const sources = sourcesOf({ train: csvOf(train), test: csvOf(unlabelled) });
  return {
    train,
    test,
    truth,
    sources,
    labelledSources: sourcesOf({ train: csvOf(train), test: csvOf(test) }),
    mse: (predictions) => truth.reduce((total, y, i) => total + (y - predictions[i]) ** 2, 0) / truth.length,
    analyze: (options, context, from = sources) =>
      runAnalysis(from, optionsOf({ test: 'test.csv', ...options }), context),
  };
}

/** A curved, noisy relation whose noise grows with `a`, which moves up in the test rows. */
export function curved(z, isTest) {
  const [a, b, c] = [z() + (isTest ? 0.6 : 0), z(), z()];
  return { a, b, c, y: a + Math.sin(2 * b) + 0.3 * Math.exp(0.5 * a) * z() };
}
