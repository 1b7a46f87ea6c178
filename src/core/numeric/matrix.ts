import { sharedFloat64 } from './buffers';

/** Row-major plain data, so that it crosses threads. */
export interface Matrix {
  rows: number;
  cols: number;
  data: Float64Array;
}

export function zeros(rows: number, cols: number): Matrix {
  return { rows, cols, data: new Float64Array(rows * cols) };
}

export function matrixOf(rows: number, cols: number, entry: (i: number, j: number) => number): Matrix {
  const matrix = zeros(rows, cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) matrix.data[i * cols + j] = entry(i, j);
  return matrix;
}

export function fromRows(rows: ArrayLike<number>[]): Matrix {
  const matrix = zeros(rows.length, rows.length ? rows[0].length : 0);
  rows.forEach((row, i) => {
    matrix.data.set(row, i * matrix.cols);
  });
  return matrix;
}

/** A class that training lacks has no column, so its row stays 0. In `room`, if that is given. */
export function indicatorsOf(labels: Float64Array, classes: number, room?: Float64Array): Matrix {
  const indicators = {
    rows: labels.length,
    cols: classes,
    data: room?.fill(0) ?? new Float64Array(labels.length * classes),
  };
  for (let i = 0; i < labels.length; i++) if (labels[i] >= 0) indicators.data[i * classes + labels[i]] = 1;
  return indicators;
}

export function asColumn(values: Float64Array): Matrix {
  return { rows: values.length, cols: 1, data: values };
}

/** A view, not a copy. */
export function rowOf(matrix: Matrix, i: number): Float64Array {
  return matrix.data.subarray(i * matrix.cols, (i + 1) * matrix.cols);
}

/** A view, not a copy. */
export function rowsBetween({ cols, data }: Matrix, start: number, end: number): Matrix {
  return { rows: end - start, cols, data: data.subarray(start * cols, end * cols) };
}

export function columnOf({ rows, cols, data }: Matrix, j: number): Float64Array {
  const column = new Float64Array(rows);
  for (let i = 0; i < rows; i++) column[i] = data[i * cols + j];
  return column;
}

export function transpose({ rows, cols, data }: Matrix): Matrix {
  const turned = new Float64Array(data.length);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) turned[j * rows + i] = data[i * cols + j];
  return { rows: cols, cols: rows, data: turned };
}

/** From this length on, a view of a row costs less than copying it by the entry. */
const LONG_ROW = 48;

function gatherRows({ cols, data }: Matrix, indices: ArrayLike<number>, to: Float64Array): void {
  for (let i = 0, at = 0; i < indices.length; i++)
    for (let from = indices[i] * cols, end = from + cols; from < end; from++) to[at++] = data[from];
}

/** In `room`, if that is given. */
export function pickRows(matrix: Matrix, indices: ArrayLike<number>, room?: Float64Array): Matrix {
  const { cols } = matrix;
  const picked = room
    ? { rows: indices.length, cols, data: room.subarray(0, indices.length * cols) }
    : zeros(indices.length, cols);
  if (cols < LONG_ROW) gatherRows(matrix, indices, picked.data);
  else for (let i = 0; i < picked.rows; i++) picked.data.set(rowOf(matrix, indices[i]), i * cols);
  return picked;
}

/** As `pickRows` for ascending indices with no repeats, but with no copy where those are all. */
export const someRows = (matrix: Matrix, indices: Uint32Array): Matrix =>
  indices.length === matrix.rows ? matrix : pickRows(matrix, indices);

/** The reverse of `pickRows`: writes each row to its place in `to`. */
export function placeRows({ cols, data }: Matrix, indices: Uint32Array, to: Float64Array): void {
  for (let i = 0, from = 0; i < indices.length; i++)
    for (let at = indices[i] * cols, end = at + cols; at < end; at++) to[at] = data[from++];
}

/** Some rows in their places among all, with NaN in the others. */
export function amongAllRows(some: Matrix, rows: Uint32Array, count: number): Matrix {
  if (some.rows === count) return some;
  const data = sharedFloat64(count * some.cols).fill(NaN);
  placeRows(some, rows, data);
  return { rows: count, cols: some.cols, data };
}

export function pickColumns({ rows, cols, data }: Matrix, indices: ArrayLike<number>): Matrix {
  const picked = new Float64Array(rows * indices.length);
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < indices.length; j++) picked[at++] = data[i * cols + indices[j]];
  }
  return { rows, cols: indices.length, data: picked };
}

export function stackRows(top: Matrix, bottom: Matrix): Matrix {
  const both = zeros(top.rows + bottom.rows, top.cols);
  both.data.set(top.data);
  both.data.set(bottom.data, top.data.length);
  return both;
}

function writeColumns({ rows, cols, data }: Matrix, to: Float64Array, offset: number, width: number): void {
  for (let i = 0, from = 0; i < rows; i++, offset += width) {
    for (let j = 0; j < cols; j++) to[offset + j] = data[from++];
  }
}

export function joinColumns(...parts: Matrix[]): Matrix {
  const width = parts.reduce((total, part) => total + part.cols, 0);
  const joined = zeros(parts[0].rows, width);
  let offset = 0;
  for (const part of parts) {
    writeColumns(part, joined.data, offset, width);
    offset += part.cols;
  }
  return joined;
}

/** In place. */
export function scaleRows(matrix: Matrix, factors: Float64Array): Matrix {
  const { cols, data } = matrix;
  for (let i = 0, at = 0; i < factors.length; i++) for (let l = 0; l < cols; l++) data[at++] *= factors[i];
  return matrix;
}

/** Writes a − b over b, and returns that. */
export function subtractFrom({ data: a }: Matrix, b: Matrix): Matrix {
  for (let at = 0, { data } = b; at < data.length; at++) data[at] = a[at] - data[at];
  return b;
}

export function entryProducts({ rows, cols, data: first }: Matrix, { data: second }: Matrix): Matrix {
  const data = new Float64Array(first.length);
  for (let at = 0; at < data.length; at++) data[at] = first[at] * second[at];
  return { rows, cols, data };
}

export function rowSquaredNorms({ rows, cols, data }: Matrix): Float64Array {
  const norms = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    let total = 0;
    for (let at = i * cols, end = at + cols; at < end; at++) total += data[at] * data[at];
    norms[i] = total;
  }
  return norms;
}

/** A square matrix that is symmetric but for rounding, made exactly so. */
export function symmetrised({ rows, cols, data }: Matrix): Matrix {
  const even = new Float64Array(data.length);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) even[i * cols + j] = (data[i * cols + j] + data[j * cols + i]) / 2;
  }
  return { rows, cols, data: even };
}

/** A copy with `amount` added along the diagonal. */
export function plusDiagonal(matrix: Matrix, amount: number): Matrix {
  const data = matrix.data.slice();
  for (let j = 0; j < matrix.cols; j++) data[j * (matrix.cols + 1)] += amount;
  return { ...matrix, data };
}
