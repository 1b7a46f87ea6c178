import { rowRanges } from '../../runtime/executor';
import { workSpace } from '../../numeric/buffers';
import { blockRowsFor, dense, forEachBlockOf } from '../../numeric/dense-kernels';
import { type Matrix, pickColumns, rowsBetween, zeros } from '../../numeric/matrix';
import { gaussianKernel, multiply } from '../../numeric/products';
import type { BasisName } from '../../options';
import { BLOCK_ROWS } from '../../encoding/encode-rows';
import { applyWarps, type Warp } from '../../encoding/warp';

/** A bell around each centre c, in the distance ‖xP − c‖ among some of the encoded inputs, unskewed. */
interface Bumps {
  features: number[];
  warps: (Warp | null)[];
  projection: Matrix;
  centres: Matrix;
}

/** Functions of the encoded inputs: bumps, linear terms, hinges, products, and last a constant. */
export interface Basis {
  name: BasisName;
  description: string;
  /** The encoded inputs that it takes. Every other index in it is a place in this list. */
  inputs: number[];
  bumps: Bumps | null;
  /** One for each input. A term's scale sets how strongly the ridge penalty holds it. */
  linearScales: number[];
  /** scale·max(0, x − knot) */
  hinges: { feature: number; knot: number; scale: number }[];
  products: { first: number; second: number; scale: number }[];
  /** Each input is held within these first; null leaves it free. */
  limits: { low: number[]; high: number[] } | null;
}

export function termCount({ bumps, linearScales, hinges, products }: Basis): number {
  return (bumps?.centres.rows ?? 0) + linearScales.length + hinges.length + products.length + 1;
}

/** `x` holds every encoded input, or the basis's own already. */
function inputsOf({ inputs }: Basis, x: Matrix): Matrix {
  return x.cols === inputs.length ? x : pickColumns(x, inputs);
}

/** In `room`, if that is given. */
export function withinLimits(x: Matrix, limits: Basis['limits'], room?: Float64Array): Matrix {
  if (!limits) return x;
  const held = room ? { ...x, data: room.subarray(0, x.data.length) } : zeros(x.rows, x.cols);
  const [block, lows, highs] = dense.reserve(blockRowsFor(x.cols) * x.cols, x.cols, x.cols);
  dense.view(lows, x.cols).set(limits.low);
  dense.view(highs, x.cols).set(limits.high);
  forEachBlockOf(x, block, (count, start) => {
    dense.kernels.holdWithin(block, count, x.cols, lows, highs);
    held.data.set(dense.view(block, count * x.cols), start * x.cols);
  });
  return held;
}

/** Each bump is three Gaussians, each half as wide as the last: one λ then serves smooth and rough truths. */
export function bumpKernel(points: Matrix, centres: Matrix, room?: Float64Array): Matrix {
  return gaussianKernel(points, centres, 0.18, { room, finish: dense.kernels.bumpShape });
}

/** The table that the kernel `writeTerms` reads. */
function termTable({ linearScales, hinges, products }: Basis): Float64Array {
  const table = new Float64Array(linearScales.length + 3 * (hinges.length + products.length));
  const offsets = new Int32Array(table.buffer);
  table.set(linearScales);
  let at = linearScales.length;
  for (const { feature, knot, scale } of hinges) {
    offsets[2 * at++] = 8 * feature;
    table[at++] = knot;
    table[at++] = scale;
  }
  for (const { first, second, scale } of products) {
    offsets[2 * at++] = 8 * first;
    offsets[2 * at++] = 8 * second;
    table[at++] = scale;
  }
  return table;
}

function writeTerms(basis: Basis, table: Float64Array, x: Matrix, bumps: Matrix, out: Float64Array): void {
  const [terms, cols] = [termCount(basis), x.cols];
  const blockRows = blockRowsFor(terms);
  const [tableAt, inputs, given, block] = dense.reserve(
    table.length,
    blockRows * cols,
    blockRows * bumps.cols,
    blockRows * terms,
  );
  dense.put(tableAt, table);
  for (let start = 0; start < x.rows; start += blockRows) {
    const count = Math.min(blockRows, x.rows - start);
    dense.put(inputs, x.data, start * cols, count * cols);
    dense.put(given, bumps.data, start * bumps.cols, count * bumps.cols);
    const { hinges, products } = basis;
    dense.kernels.writeTerms(
      given,
      bumps.cols,
      inputs,
      count,
      cols,
      tableAt,
      hinges.length,
      products.length,
      block,
    );
    out.set(dense.view(block, count * terms), start * terms);
  }
}

/** Turns encoded inputs into a design, in `room` if that is given. */
type Expansion = (x: Matrix, room?: Float64Array) => Matrix;

/** For many blocks of rows, which then share the work space. `mixing`, if given, multiplies the bumps. */
export function expansionOf(basis: Basis, mixing: Matrix | null = null): Expansion {
  const [terms, table] = [termCount(basis), termTable(basis)];
  const bumpCount = basis.bumps?.centres.rows ?? 0;
  const [raw, mixed] = [bumpCount, mixing ? bumpCount : 0].map((cols, k) =>
    workSpace(`bumps ${k}`, BLOCK_ROWS * cols),
  );
  const held = workSpace('held', BLOCK_ROWS * basis.inputs.length);
  const bumpsAt = (x: Matrix): Matrix => {
    if (!basis.bumps) return zeros(x.rows, 0);
    const { features, warps, projection, centres } = basis.bumps;
    const values = bumpKernel(
      multiply(applyWarps(pickColumns(x, features), warps), projection),
      centres,
      raw,
    );
    return mixing ? multiply(values, mixing, { room: mixed }) : values;
  };
  return (inputs, room) => {
    const data = room?.subarray(0, inputs.rows * terms) ?? new Float64Array(inputs.rows * terms);
    for (const { start, end } of rowRanges(inputs.rows, BLOCK_ROWS)) {
      const x = withinLimits(inputsOf(basis, rowsBetween(inputs, start, end)), basis.limits, held);
      writeTerms(basis, table, x, bumpsAt(x), data.subarray(start * terms));
    }
    return { rows: inputs.rows, cols: terms, data };
  };
}

export function expand(basis: Basis, x: Matrix, mixing: Matrix | null = null): Matrix {
  return expansionOf(basis, mixing)(x);
}
