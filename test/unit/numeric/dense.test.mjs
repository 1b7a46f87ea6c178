import fc from 'fast-check';
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import {
  cholesky,
  inverseRoot,
  logDeterminant,
  solveCholesky,
  symmetricEigen,
} from '../../../src/core/numeric/decompose';
import { gramEigen } from '../../../src/core/numeric/gram-eigen';
import { fromRows, matrixOf, plusDiagonal, transpose } from '../../../src/core/numeric/matrix';
import { exponentiate, gaussianKernel, gram, multiply, times } from '../../../src/core/numeric/products';
import { normal, sampleIndices, seededRandom } from '../../../src/core/numeric/random';
import { expectClose } from '../../support/close.mjs';

const random = seededRandom(1);
const draw = (rows, cols) => matrixOf(rows, cols, () => normal(random));
const library = ({ rows, cols, data }) => Matrix.from1DArray(rows, cols, [...data]);
const size = (max) => fc.integer({ min: 1, max });
const seeded = { seed: 1, numRuns: 25 };

describe('SIMD kernels against plain arithmetic', () => {
  it('multiplies matrices of any shape', () => {
    fc.assert(
      fc.property(size(300), size(300), size(70), (rows, inner, cols) => {
        const [a, b] = [draw(rows, inner), draw(inner, cols)];
        expectClose(multiply(a, b).data, library(a).mmul(library(b)).to1DArray());
      }),
      seeded,
    );
  });

  it('gives a weighted Gram matrix that is exactly symmetric', () => {
    fc.assert(
      fc.property(size(300), size(70), (rows, cols) => {
        const a = draw(rows, cols);
        const weights = Float64Array.from({ length: rows }, random);
        const found = gram(a, weights);
        const scaled = library(a).mulColumnVector([...weights]);
        expectClose(found.data, library(a).transpose().mmul(scaled).to1DArray());
        expect(transpose(found).data).toEqual(found.data);
      }),
      seeded,
    );
  });

  it('exponentiates to full precision', () => {
    const x = Float64Array.from({ length: 9001 }, () => 1380 * (random() - 0.5));
    const ratios = exponentiate(x.slice()).map((value, i) => value / Math.exp(x[i]));
    expectClose(ratios, new Array(x.length).fill(1), 2e-15);
  });

  it('gives the Gaussian kernel', () => {
    const centres = fromRows([
      [1, 2],
      [4, 6],
    ]);
    expectClose(gaussianKernel(fromRows([[1, 2]]), centres, 0.1).data, [1, Math.exp(-2.5)], 1e-14);
  });
});

describe.each([1, 7, 101, 128])('decompositions of size %i', (p) => {
  it.each([3 * p, Math.ceil(p / 2)])('finds the eigenvalues that ml-matrix does, from %i rows', (rows) => {
    const matrix = gram(draw(rows, p));
    const { values, vectors } = symmetricEigen(matrix);
    const expected = new EigenvalueDecomposition(library(matrix)).realEigenvalues.sort((a, b) => b - a);
    expectClose(values, expected);
    expectClose(gram(transpose(vectors), values).data, matrix.data);
    expectClose(gram(vectors).data, Matrix.eye(p).to1DArray());
  });

  it('factors, solves and inverts', () => {
    const matrix = plusDiagonal(gram(draw(p, p)), 1);
    const lower = cholesky(matrix);
    const b = draw(p, 1).data;
    expectClose(lower.data, new CholeskyDecomposition(library(matrix)).lowerTriangularMatrix.to1DArray());
    expectClose(times(matrix, solveCholesky(lower, b)), b);
    expectClose(multiply(matrix, gram(transpose(inverseRoot(lower)))).data, Matrix.eye(p).to1DArray());
    const logs = symmetricEigen(matrix).values.map(Math.log);
    expectClose(
      logDeterminant(lower),
      logs.reduce((a, c) => a + c),
    );
  });

  it('refuses NaN and a matrix that is not positive definite', () => {
    expect(() => symmetricEigen(matrixOf(p, p, () => NaN))).toThrow('not finite');
    expect(() => cholesky(matrixOf(p, p, (i, j) => (i === j ? -1 : 0)))).toThrow('positive definite');
  });
});

it('samples every index equally often, without repeats', () => {
  const counts = new Array(10).fill(0);
  for (let trial = 0; trial < 5000; trial++) {
    for (const index of new Set(sampleIndices(10, 3, seededRandom(trial)))) counts[index] += 1 / 5000;
  }
  expectClose(counts, new Array(10).fill(0.3), 0.025);
});

it('finds the eigenpairs of a large Gram matrix from those of its few rows', () => {
  const a = draw(30, 720);
  const { values, vectors } = gramEigen(gram(a));
  expectClose(values, symmetricEigen(gram(transpose(a))).values, 1e-8);
  expectClose(gram(transpose(vectors), values).data, gram(a).data);
});
