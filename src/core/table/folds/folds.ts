// The one place that makes folds. Held-out rows must be as new to a model as the test rows will be.
import { indicesBetween, pick } from '../../numeric/buffers';
import { permutation, type Random, seededRandom } from '../../numeric/random';

/** Which training rows must be held out together. Plain data, so that a task can carry it. */
export interface Folds {
  /** What a unit is: a row, the copies of a row, a group, or a moment in time. */
  by: 'row' | 'repeat' | 'group' | 'time';
  /** For each row, from 0 to `units` − 1. Units of time are numbered in their order. */
  unitOf: Uint32Array;
  units: number;
}

export function independentRows(rows: number): Folds {
  return { by: 'row', unitOf: indicesBetween(0, rows), units: rows };
}

function sizesOf(unitOf: ArrayLike<number>, units: number): Uint32Array {
  const sizes = new Uint32Array(units);
  for (let i = 0; i < unitOf.length; i++) sizes[unitOf[i]]++;
  return sizes;
}

/** Replaces the size of each unit that has rows by its place among those, and returns how many there are. */
function rankUsed(sizes: Uint32Array): number {
  let count = 0;
  for (let unit = 0; unit < sizes.length; unit++) if (sizes[unit] > 0) sizes[unit] = count++;
  return count;
}

/** The same units for some of the rows, renumbered in their order. */
export function foldsOfRows({ by, unitOf, units }: Folds, rows: Uint32Array): Folds {
  const own = pick(unitOf, rows);
  const ranks = sizesOf(own, units);
  const count = rankUsed(ranks);
  return { by, unitOf: new Uint32Array(pick(ranks, own)), units: count };
}

function inBlocks(sizes: Uint32Array, count: number, rows: number): Uint8Array {
  const foldOfUnit = new Uint8Array(sizes.length);
  for (let unit = 0, before = 0; unit < sizes.length; before += sizes[unit++])
    foldOfUnit[unit] = Math.floor((count * (before + sizes[unit] / 2)) / rows);
  return foldOfUnit;
}

/** Each unit in turn joins the fold with fewest rows. */
function dealtOut(sizes: Uint32Array, count: number, order: Uint32Array): Uint8Array {
  const [foldOfUnit, filled] = [new Uint8Array(sizes.length), new Uint32Array(count)];
  for (let k = 0; k < order.length; k++) {
    let least = 0;
    for (let fold = 1; fold < count; fold++) if (filled[fold] < filled[least]) least = fold;
    foldOfUnit[order[k]] = least;
    filled[least] += sizes[order[k]];
  }
  return foldOfUnit;
}

/**
 * A fold from 0 to `count` − 1 for each row, as even in size as whole units allow. Units of time form
 * consecutive blocks. With fewer units than `count`, some folds are empty.
 */
export function assignFolds({ by, unitOf, units }: Folds, count: number, random: Random): Uint8Array {
  const sizes = sizesOf(unitOf, units);
  const foldOfUnit =
    by === 'time'
      ? inBlocks(sizes, count, unitOf.length)
      : dealtOut(sizes, count, permutation(units, random));
  return new Uint8Array(pick(foldOfUnit, unitOf));
}

/** The folds of our own model. Holding out the only unit would leave nothing to fit. */
export function modelFolds(folds: Folds, seed: number, count: number): Uint8Array {
  const units = folds.units > 1 ? folds : independentRows(folds.unitOf.length);
  return assignFolds(units, count, seededRandom(seed, 'basis folds'));
}
