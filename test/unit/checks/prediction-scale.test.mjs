import { expect, test } from 'vitest';
import { checkPredictionScale } from '../../../src/core/checks/predictions/prediction-scale';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { draws, scoredRowsOf } from '../../support/datasets.mjs';

/** From a standard normal to the target's units. */
const TARGETS = {
  prices: (z) => 200_000 * Math.exp(0.5 * z),
  scores: (z) => 50 + 8 * z,
  changes: (z) => 30 * z,
  sizes: (z) => Math.exp(1 + 0.7 * z),
};

/** The messages of ten draws. The model explains `share` of the variance, and `write` gives its predictions. */
function messages(target, write, { scale = 'same', share = 0.8 } = {}) {
  return draws(10, (seed) => {
    const random = seededRandom(seed);
    const train = draws(300, () => {
      const known = Math.sqrt(share) * normal(random);
      const y = TARGETS[target](known + Math.sqrt(1 - share) * normal(random));
      return {
        x: [known],
        y,
        prediction: write(TARGETS[target](known), () => TARGETS[target](normal(random))),
      };
    });
    return checkPredictionScale(scoredRowsOf({ train, test: [] }), { name: 'p', column: 'p', scale });
  }).flatMap((findings) => findings.map(({ message }) => message));
}

test.each([
  ['prices', Math.log, /like logarithms of the target.*scale to "log"\.$/],
  ['prices', Math.log, /scale to "log"\.$/, { share: 0.1 }],
  ['scores', Math.log, /scale to "log"\.$/],
  ['sizes', Math.log, /scale to "log"\.$/],
  ['prices', Math.log10, /base-10 logarithms.*Convert them/],
  ['prices', (value) => value / 1000, /1000 times too small/],
  ['changes', (value) => value / 1000, /1000 times too small/],
  ['scores', (value) => 100 * value, /100 times too large/],
  ['scores', (value) => 60 * value, /60 times too large/],
  ['scores', (value) => (value - 50) / 8, /standardised/],
  ['scores', Math.exp, /exponentiated once too often/],
  ['scores', Math.exp, /scale to "same"\.$/, { scale: 'log' }],
  ['prices', Math.exp, /scale to "same"\.$/, { scale: 'log' }],
  ['scores', (value) => value + 273.15, /another scale/],
])('%s written by %s are named', (target, write, expected, options) => {
  expect(messages(target, write, options)).toEqual(draws(10, () => expect.stringMatching(expected)));
});

test.each(Object.keys(TARGETS))('a merely poor model of %s is on their scale', (target) => {
  const [centre, sd] = [TARGETS[target](0), TARGETS[target](0.5) - TARGETS[target](-0.5)];
  const poor = [
    (value) => value,
    () => centre,
    (_, other) => other(),
    (value) => 2 * centre - value,
    (value) => centre + (value - centre) / 10,
    (value) => centre + 3 * (value - centre),
    (value) => 0.6 * value,
    (value) => 1.5 * value,
    (value) => value + 2 * sd,
    (value) => value - 1.5 * sd,
  ];
  for (const write of poor)
    for (const share of [0.2, 0.9])
      expect(messages(target, write, { share }), `${write} ${share}`).toEqual([]);
});

test('logarithms come with the option as a fix', () => {
  const train = draws(50, (i) => ({ x: [i], y: 100 + i * i, prediction: Math.log(100 + i * i) }));
  const [{ fix }] = checkPredictionScale(scoredRowsOf({ train, test: [] }), {
    name: 'p',
    column: 'p',
    scale: 'same',
  });
  expect(fix.options).toEqual({ predictionScale: 'log' });
});
