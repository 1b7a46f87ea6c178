// The labelled test rows that correct a forecast. In a large file most of them lie outside its sample.
import { encodeRows } from '../../encoding/encode-rows';
import { screenFeatures } from '../../encoding/screening';
import { crossFitTrees } from '../../learners/trees/cross-fit';
import { concatenate, pick } from '../../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickColumns } from '../../numeric/matrix';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import type { ModelForecast } from '../forecast';
import { type KnownRows, type LabelledRows, pickKnown, type Study } from '../scored-model';

/** More rows than this would hardly sharpen the correction. Every label still counts in the observed value. */
const ENOUGH_ROWS = 4000;
const MOST_FEATURES = 24;
const FEWEST_TO_CARRY = 50;

export function labelledRows(
  { sample, seed }: Study,
  { model, scored }: ModelForecast,
  known: KnownRows,
): LabelledRows {
  const placeOf = new Map(Array.from(scored.test.rows, (row, place) => [row, place]));
  const used = sampleIndices(known.rows.length, ENOUGH_ROWS, seededRandom(seed, 'labelled rows'));
  const own = pickKnown(known, used);
  const { rows } = own;
  const outside = rows.filter((row) => !placeOf.has(row));
  outside.forEach((row, k) => placeOf.set(row, scored.test.rows.length + k));
  const withScore = (x: Matrix, some: Uint32Array): Matrix =>
    joinColumns(
      x,
      asColumn(Float64Array.from(some, (row) => model.scores.test.data[row * model.scores.test.cols])),
    );
  return {
    ...own,
    places: rows.map((row) => placeOf.get(row) ?? 0),
    outside,
    inputs:
      outside.length > 0
        ? {
            scored: withScore(scored.test.x, scored.test.rows),
            outside: withScore(encodeRows(sample.sources.test, outside), outside),
          }
        : null,
    seed,
  };
}

const carried = new WeakMap<LabelledRows, Map<Float64Array, Float64Array>>();

/** The scored test rows' expected losses, at the labelled rows. Trees carry them to rows outside the sample. */
export function atLabelledRows(expected: Float64Array, labelled: LabelledRows): Float64Array {
  const { inputs, places, seed } = labelled;
  if (!inputs) return pick(expected, places);
  if (expected.length < FEWEST_TO_CARRY)
    return Float64Array.from(places, (place) => expected.at(place) ?? mean(expected));
  const known = carried.get(labelled) ?? new Map<Float64Array, Float64Array>();
  const unit = mean(expected) || 1;
  const y = expected.map((loss) => loss / unit);
  const features = screenFeatures(inputs.scored, y, MOST_FEATURES);
  const [x, others] = [inputs.scored, inputs.outside].map((all) => pickColumns(all, features));
  const outside =
    known.get(expected) ??
    crossFitTrees(x, y, others, seededRandom(seed, 'carry'), { link: 'log', folds: 2, rate: 0.3, rounds: 40 })
      .others;
  carried.set(labelled, known.set(expected, outside));
  return pick(
    concatenate(
      expected,
      outside.map((loss) => loss * unit),
    ),
    places,
  );
}
