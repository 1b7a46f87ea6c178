// The one place that makes folds. Held-out rows must be as new to a model as the test rows will be.
import { indicesBetween } from '../../numeric/buffers';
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

/** The same units for some of the rows, renumbered in their order. */
export function foldsOfRows({ by, unitOf }: Folds, rows: Uint32Array): Folds {
  const own = rows.map((row) => unitOf[row]);
  const places = new Map([...new Set(own.slice().sort())].map((unit, place) => [unit, place]));
  return { by, unitOf: own.map((unit) => places.get(unit) ?? 0), units: places.size };
}

/**
 * A fold from 0 to `count` − 1 for each row, as even in size as whole units allow. Units of time form
 * consecutive blocks. With fewer units than `count`, some folds are empty.
 */
export function assignFolds({ by, unitOf, units }: Folds, count: number, random: Random): Uint8Array {
  const sizes = new Uint32Array(units);
  for (const unit of unitOf) sizes[unit]++;
  const foldOfUnit = new Uint8Array(units);
  if (by === 'time') {
    for (let unit = 0, before = 0; unit < units; before += sizes[unit++])
      foldOfUnit[unit] = Math.floor((count * (before + sizes[unit] / 2)) / unitOf.length);
  } else {
    const filled = new Array<number>(count).fill(0);
    for (const unit of permutation(units, random)) {
      foldOfUnit[unit] = filled.indexOf(Math.min(...filled));
      filled[foldOfUnit[unit]] += sizes[unit];
    }
  }
  return Uint8Array.from(unitOf, (unit) => foldOfUnit[unit]);
}

/** The folds of our own model. Holding out the only unit would leave nothing to fit. */
export function modelFolds(folds: Folds, seed: number, count: number): Uint8Array {
  const units = folds.units > 1 ? folds : independentRows(folds.unitOf.length);
  return assignFolds(units, count, seededRandom(seed, 'basis folds'));
}
