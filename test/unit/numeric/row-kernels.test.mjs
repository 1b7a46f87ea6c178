import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expand } from '../../../src/core/learners/ridge/bases';
import { rankScalesOf, toRanks } from '../../../src/core/encoding/ranks';
import { binSums, relevanceOf, screenForEach } from '../../../src/core/encoding/screening';
import { writeTreeBins } from '../../../src/core/encoding/tree-inputs';
import { likelihoodOf } from '../../../src/core/learners/logistic-regression';
import { indicesBetween, tabulate } from '../../../src/core/numeric/buffers';
import { columnOf, matrixOf, rowOf } from '../../../src/core/numeric/matrix';
import { multiply, times, transposeTimes } from '../../../src/core/numeric/products';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { sortAscending } from '../../../src/core/numeric/sorting';
import { mean, sum, variance } from '../../../src/core/numeric/summary';
import { expectClose } from '../../support/close.mjs';

const random = seededRandom(2);
const draw = (rows, cols, scale = 1) => matrixOf(rows, cols, () => scale * normal(random));
const list = (length, entry) => Array.from({ length }, (_, i) => entry(i));
const at = ({ cols, data }, i, j) => data[i * cols + j];
const total = (length, term) => sum(list(length, term));
const entrywise = (x, change) => [...x.data].map((value, k) => change(value, k % x.cols));

/** Odd and even sizes, from one row to several blocks of them. */
function forShapes(check) {
  const size = (max) => fc.integer({ min: 1, max });
  fc.assert(fc.property(size(1500), size(23), check), { seed: 2, numRuns: 15, examples: [[1, 1]] });
}

it('multiplies by a vector on either side', () => {
  forShapes((rows, cols) => {
    const [a, right, left] = [draw(rows, cols), draw(cols, 1).data, draw(rows, 1).data];
    expectClose(
      times(a, right),
      list(rows, (i) => total(cols, (j) => at(a, i, j) * right[j])),
    );
    expectClose(
      transposeTimes(a, left),
      list(cols, (j) => total(rows, (i) => at(a, i, j) * left[i])),
    );
  });
});

it('loses nothing by skipping the zeros of a triangular factor', () => {
  forShapes((rows, cols) => {
    const a = draw(rows, cols);
    const upper = matrixOf(cols, cols, (i, j) => (i <= j ? normal(random) : 0));
    const plain = matrixOf(rows, cols, (i, j) => total(cols, (k) => at(a, i, k) * at(upper, k, j)));
    expectClose(multiply(a, upper).data, plain.data);
  });
});

it('expands rows into bumps, lines, hinges, products and a constant', () => {
  forShapes((rows, cols) => {
    const anyColumn = () => Math.floor(random() * cols);
    const [projection, centres] = [draw(cols, 3, 0.3), draw(7, 3)];
    const basis = {
      inputs: list(cols, (j) => j),
      bumps: { features: list(cols, (j) => j), warps: list(cols, () => null), projection, centres },
      linearScales: list(cols, random),
      hinges: list(5, () => ({ feature: anyColumn(), knot: normal(random), scale: random() })),
      products: list(3, () => ({ first: anyColumn(), second: anyColumn(), scale: random() })),
      limits: { low: list(cols, () => -1.5), high: list(cols, () => 2) },
    };
    const termsOf = (row) => {
      const point = list(3, (k) => total(cols, (j) => row[j] * at(projection, j, k)));
      const bells = list(7, (c) => Math.exp(-0.18 * total(3, (k) => (point[k] - at(centres, c, k)) ** 2)));
      return [
        ...bells.map((bell) => bell + 0.2 * bell ** 4 + 0.04 * bell ** 16),
        ...basis.linearScales.map((scale, j) => scale * row[j]),
        ...basis.hinges.map(({ feature, knot, scale }) => scale * Math.max(0, row[feature] - knot)),
        ...basis.products.map(({ first, second, scale }) => scale * row[first] * row[second]),
        1,
      ];
    };
    const x = draw(rows, cols);
    const held = list(rows, (i) => rowOf(x, i).map((value) => Math.min(2, Math.max(-1.5, value))));
    expectClose(expand(basis, x).data, held.flatMap(termsOf));
  });
});

it('interpolates ranks between knots, and holds them beyond', () => {
  forShapes((rows, cols) => {
    const [scales, x] = [rankScalesOf(draw(rows, cols)), draw(rows, cols, 2)];
    const plain = entrywise(x, (value, j) => {
      const { knots, ranks } = scales[j];
      const k = knots.findIndex((knot) => knot > value);
      if (k <= 0) return ranks.at(k);
      return ranks[k - 1] + ((ranks[k] - ranks[k - 1]) * (value - knots[k - 1])) / (knots[k] - knots[k - 1]);
    });
    expectClose(toRanks(x, scales).data, plain);
  });
});

it('gives the logistic loss with its derivatives', () => {
  forShapes((rows, scale) => {
    const scores = draw(rows, 1, scale).data;
    const y = scores.map(() => +(random() < 0.5));
    const chances = scores.map((score) => 1 / (1 + Math.exp(-score)));
    const { loss, residuals, curvatures } = likelihoodOf(y, scores);
    expectClose(
      loss,
      total(rows, (i) => Math.log1p(Math.exp(scores[i])) - y[i] * scores[i]),
    );
    expectClose(
      residuals,
      chances.map((chance, i) => y[i] - chance),
    );
    expectClose(
      curvatures,
      chances.map((chance) => chance * (1 - chance)),
    );
  });
});

const anyDouble = fc.oneof(fc.double(), fc.constantFrom(0, -0, 1, NaN, -NaN, Infinity, -Infinity));

it('sorts as the built-in sort does, signed zeros and gaps too', () => {
  fc.assert(
    fc.property(fc.array(anyDouble, { minLength: 200, maxLength: 700, size: 'max' }), (values) => {
      expect([...sortAscending(Float64Array.from(values))]).toEqual([...Float64Array.from(values).sort()]);
    }),
    { seed: 3, numRuns: 30, examples: [[list(300, () => 7)], [list(300, (i) => i % 2)]] },
  );
});

it('bins a number by the count of cuts below it, and a gap as 0', () => {
  forShapes((rows, width) => {
    const cuts = Float64Array.from(list(Math.min(127, 6 * (width - 1)), () => normal(random))).sort();
    const values = tabulate(
      rows,
      (i) => [NaN, Infinity, -Infinity, cuts[i % cuts.length]][i % 9] ?? normal(random),
    );
    const bins = new Uint8Array(rows);
    writeTreeBins([{ values, cuts }], indicesBetween(0, rows), bins, rows);
    const plain = (value) => (Number.isNaN(value) ? 0 : 1 + cuts.filter((cut) => cut < value).length);
    expect([...bins]).toEqual([...values].map(plain));
  });
});

it('screens by the χ² of a one-way analysis of variance, on the folds that are asked for', () => {
  const x = matrixOf(900, 5, (_, j) => Math.floor(random() * (j + 2)));
  const y = tabulate(x.rows, (i) => at(x, i, 3) + 3 * normal(random));
  const foldOf = Uint8Array.from(list(x.rows, (i) => i % 2));
  const rows = list(x.rows / 2, (i) => 2 * i + 1);
  const plain = list(x.cols, (j) => {
    const groups = list(j + 2, (level) => rows.filter((i) => at(x, i, j) === level).map((i) => y[i]));
    const centre = mean(groups.flat());
    return sum(groups.map((own) => own.length * (mean(own) - centre) ** 2)) / variance(y) - (j + 1);
  });
  expectClose(relevanceOf([binSums(x, [y], foldOf, 2)[1]]).excess, plain);
  const other = columnOf(x, 1).map((value) => 1e-3 * (value + normal(random)));
  expect(screenForEach(x, [y, other], 1)).toEqual([1, 3]);
});
