// Class probabilities from several members' held-out scores: softmax(Σₘ cₘ·sₘₖ + bₖ), with each cₘ ≥ 0.
import { sharedFloat64 } from '../numeric/buffers';
import { dense } from '../numeric/dense-kernels';
import type { Matrix } from '../numeric/matrix';
import { rowRanges } from '../runtime/executor';

export interface Stack {
  /** One for each member. */
  coefficients: number[];
  /** One for each class. */
  intercepts: number[];
}

const BLOCK_CELLS = 4096;

interface Block {
  start: number;
  rows: number;
  /** The first arguments of the kernels in src/kernels/dense/stack.ts. */
  scores: number[];
  p: Float64Array;
}

/** Visits the probabilities a block of rows at a time. `visit` is lent zeroed arrays of the `lengths` that it asks for. */
export function forEachStacked(
  { coefficients, intercepts }: Stack,
  members: Matrix[],
  lengths: (blockRows: number) => number[],
  visit: (block: Block, lent: Float64Array[]) => void,
): Float64Array[] {
  const [{ rows, cols }, count] = [members[0], members.length];
  const blockRows = Math.ceil(BLOCK_CELLS / cols);
  const cells = blockRows * cols;
  const [theta, scores, p, ...lent] = dense.scratch(
    count + cols,
    count * cells + 1,
    cells + 1,
    ...lengths(blockRows),
  );
  theta.set([...coefficients.slice(0, count), ...intercepts]);
  for (const { start, end } of rowRanges(rows, blockRows)) {
    members.forEach(({ data }, m) => scores.set(data.subarray(start * cols, end * cols), m * cells));
    const given = [scores.byteOffset, 8 * cells, count, end - start, cols];
    dense.kernels.writeStack(...given, theta.byteOffset, p.byteOffset);
    visit({ start, rows: end - start, scores: given, p: p.subarray(0, (end - start) * cols) }, lent);
  }
  return lent;
}

/** Each member has a row for each row and a column for each class. */
export function applyStack(stack: Stack, members: Matrix[]): Matrix {
  const { rows, cols } = members[0];
  const data = sharedFloat64(rows * cols);
  forEachStacked(
    stack,
    members,
    () => [],
    ({ start, p }) => data.set(p, start * cols),
  );
  return { rows, cols, data };
}

export const softmax = (scores: Matrix): Matrix =>
  applyStack({ coefficients: [1], intercepts: new Array<number>(scores.cols).fill(0) }, [scores]);
