// What the metrics of a ranking share: the rows in the order of one class's score.
import { columnOf, type Matrix } from '../numeric/matrix';
import { ascendingOrder } from '../numeric/summary';
import type { Classified } from './metric';

/** A forecast ranks the same scores many times. */
const orders = new WeakMap<Matrix, Map<number, Uint32Array>>();

function orderOf(scores: Matrix, k: number): Uint32Array {
  const known = orders.get(scores) ?? new Map<number, Uint32Array>();
  const order = known.get(k) ?? ascendingOrder(columnOf(scores, k));
  orders.set(scores, known.set(k, order));
  return order;
}

/** For each row, the `mass` of the rows that score below it for class k, and of those that tie with it, itself included. */
export function massBelow(
  scores: Matrix,
  k: number,
  mass: Float64Array,
): { below: Float64Array; tied: Float64Array } {
  const order = orderOf(scores, k);
  const scoreAt = (place: number): number => scores.data[order[place] * scores.cols + k];
  const [below, tied] = [new Float64Array(mass.length), new Float64Array(mass.length)];
  for (let start = 0, end = 0, before = 0; start < order.length; start = end) {
    let level = 0;
    do level += mass[order[end++]];
    while (end < order.length && scoreAt(end) === scoreAt(start));
    for (let place = start; place < end; place++) {
      below[order[place]] = before;
      tied[order[place]] = level;
    }
    before += level;
  }
  return { below, tied };
}

/** The positive class, or else each class against the rest. */
export function rankedClasses({ scores, positive }: Classified): number[] {
  return positive === null ? Array.from({ length: scores.cols }, (_, k) => k) : [positive];
}

/** Each row's weight times its chance of class k. */
export function massOfClass(chances: Matrix, k: number, weights?: Float64Array): Float64Array {
  const own = columnOf(chances, k);
  return weights ? own.map((chance, i) => chance * weights[i]) : own;
}
