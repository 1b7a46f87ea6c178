// Which rows of each side are not independent of one another, as the shift tests must count them.
import { type DataColumn, type Dataset, isNumeric } from '../../table/dataset';
import { type Folds, foldsOfRows } from '../../table/folds/folds';
import { groupingOf, MOSTLY_NEW } from '../../table/roles/groups';
import { pick } from '../../numeric/buffers';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { countBelow } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { designEffectOf, INDEPENDENT, intraclassCorrelation, unitSizes } from '../weights/design-effect';
import { sortedSample } from './bulk';
import { hashRows } from '../support/duplicates';

/** Fewer groups are not a sample of groups but populations, such as two hospitals, whose rows are what is compared. */
const FEWEST_GROUPS: PerSide<number> = { train: 8, test: 2 };
/** The intraclass correlation is estimated on at most this many rows of a side. */
const MOST_ROWS = 10_000;

/** A row whose key is `gap` is a unit by itself. */
function unitsByKey(by: Folds['by'], keys: Float64Array | Int32Array, gap?: number): Folds {
  const unitOfKey = new Map<number, number>();
  const unitOf = new Uint32Array(keys.length);
  let units = 0;
  for (let i = 0; i < keys.length; i++) {
    const unit = unitOfKey.get(keys[i]);
    unitOf[i] = unit ?? units++;
    if (unit === undefined && !Object.is(keys[i], gap)) unitOfKey.set(keys[i], unitOf[i]);
  }
  return { by, unitOf, units };
}

/**
 * New groups, else the copies of a row; null for independent rows. Where both files hold the same groups, their
 * rows were dealt out one by one, and the groups' differences cancel.
 */
export function dependentUnits({ group, repeats, inputs }: Dataset): PerSide<Folds> | null {
  if (group && groupingOf(group).newShare >= MOSTLY_NEW) {
    const train = groupingOf(group);
    const test = isNumeric(group)
      ? unitsByKey('group', group.values.test, NaN)
      : unitsByKey('group', group.codes.test, -1);
    if (train.units >= FEWEST_GROUPS.train && test.units >= FEWEST_GROUPS.test) return { train, test };
  }
  if (!repeats || inputs.length === 0) return null;
  const hashes = hashRows.run(inputs.map((input) => (isNumeric(input) ? input.values : input.codes).test));
  return { train: repeats, test: unitsByKey('repeat', hashes) };
}

export function unitsOfRows(units: PerSide<Folds>, rows: PerSide<Uint32Array>): PerSide<Folds> {
  return perSide((side) => foldsOfRows(units[side], rows[side]));
}

/** By ranks, as the tests go; for a column with gaps, the larger of that and the gaps' own. */
function correlationOf(column: DataColumn, rows: PerSide<Uint32Array>, units: PerSide<Folds>): number {
  if (!isNumeric(column))
    return intraclassCorrelation(
      perSide((side) => Int32Array.from(pick(column.codes[side], rows[side]))),
      units,
    );
  const values = perSide((side) => pick(column.values[side], rows[side]));
  const ranks = perSide((side) => {
    const scale = sortedSample(values[side]);
    return values[side].map((value) => (Number.isNaN(value) ? NaN : countBelow(scale, value) / scale.length));
  });
  const gaps = perSide((side) => values[side].map((value) => Number(Number.isNaN(value))));
  return Math.max(intraclassCorrelation(ranks, units), intraclassCorrelation(gaps, units));
}

/** Gives each column's design effect. */
export function designEffects(units: PerSide<Folds> | null): (column: DataColumn) => PerSide<number> {
  if (!units) return () => INDEPENDENT;
  const sizes = unitSizes(units);
  if (units.train.by === 'repeat') return () => sizes;
  const rows = perSide((side) =>
    sampleIndices(units[side].unitOf.length, MOST_ROWS, seededRandom(0, 'design effect')),
  );
  const sampled = unitsOfRows(units, rows);
  return (column) => designEffectOf(correlationOf(column, rows, sampled), sizes);
}
