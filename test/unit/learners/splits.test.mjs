// A tree's first split, against a search of every split.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { boost } from '../../../src/core/learners/trees/boost';
import { sumTrees } from '../../../src/core/learners/trees/forest';
import { indicesBetween, tabulate } from '../../../src/core/numeric/buffers';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { sum } from '../../../src/core/numeric/summary';

const ROWS = 400;
const STUMP = {
  ...{ leaves: 2, depth: 1, rate: 1, rounds: 1, patience: 1, leastLeaf: 4 },
  ...{ splitPenalty: 0, leafPenalty: 0, rowShare: 1, columnShare: 1, cutStep: 1 },
};
const list = (length, entry) => Array.from({ length }, (_, i) => entry(i));

/** The sum of squares that two groups' means explain. */
function explained(y, moves) {
  const groups = [true, false].map((side) => y.filter((_, i) => moves(i) === side));
  return groups.some(({ length }) => length < STUMP.leastLeaf)
    ? 0
    : sum(groups.map((own) => sum(own) ** 2 / own.length));
}

function expectBest(seed, count, category, splitsOf) {
  const random = seededRandom(seed);
  const bins = Uint8Array.from(list(ROWS, () => Math.floor(random() * count)));
  const effects = list(count, () => 3 * normal(random));
  const y = tabulate(ROWS, (i) => effects[bins[i]] + normal(random));
  const rows = indicesBetween(0, ROWS);
  const data = { bins, columns: [{ bins: count, category }], link: 'identity', start: [0], y };
  const { forests } = boost([{ data, fitted: rows, held: new Uint32Array(0) }], STUMP, random);
  const [{ data: scores }] = sumTrees(forests, [{ bins }], rows);
  const best = Math.max(...splitsOf(count).map((moves) => explained(y, (i) => moves(bins[i]))));
  expect(explained(y, (i) => scores[i] === scores[0]) / best).toBeCloseTo(1, 4);
}

it('cuts a number where that explains most, with the gaps on the better side', () => {
  const cuts = (count) =>
    list(count, (last) => [true, false].map((gaps) => (bin) => (bin === 0 ? gaps : bin > last))).flat();
  fc.assert(
    fc.property(fc.nat(1000), fc.integer({ min: 2, max: 128 }), (seed, count) =>
      expectBest(seed, count, false, cuts),
    ),
    { seed: 1, numRuns: 25 },
  );
});

it('parts levels as well as the best of all subsets does', () => {
  const subsets = (count) => list(2 ** count, (set) => (bin) => ((set >> bin) & 1) === 1);
  fc.assert(
    fc.property(fc.nat(1000), fc.integer({ min: 2, max: 9 }), (seed, count) =>
      expectBest(seed, count, true, subsets),
    ),
    { seed: 1, numRuns: 15 },
  );
});
