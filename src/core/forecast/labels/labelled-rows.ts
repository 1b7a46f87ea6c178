// The labelled test rows that correct a forecast. In a large file most of them lie outside its sample.
import { encodeRows } from '../../encoding/encode-rows';
import { screenFeatures } from '../../encoding/screening';
import { crossFitTrees } from '../../learners/trees/cross-fit';
import { concatenate, indicesWhere, pick } from '../../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickColumns, pickRows } from '../../numeric/matrix';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import type { ModelForecast } from '../forecast';
import type { KnownRows, LabelledRows, Study } from '../scored-model';

/** More rows than this would hardly sharpen the correction. Every label still counts in the observed value. */
const ENOUGH_ROWS = 4000;
const MOST_FEATURES = 24;

export function labelledRows(
  { sample, seed }: Study,
  { model, scored }: ModelForecast,
  known: KnownRows,
): LabelledRows {
  const placeOf = new Map(Array.from(scored.test.rows, (row, place) => [row, place]));
  const used = sampleIndices(known.rows.length, ENOUGH_ROWS, seededRandom(seed, 'labelled rows'));
  const rows = used.map((k) => known.rows[k]);
  const outside = rows.filter((row) => !placeOf.has(row));
  outside.forEach((row, k) => placeOf.set(row, scored.test.rows.length + k));
  const withScore = (x: Matrix, own: Uint32Array): Matrix =>
    joinColumns(
      x,
      asColumn(Float64Array.from(own, (row) => model.scores.test.data[row * model.scores.test.cols])),
    );
  return {
    rows,
    labels: pick(known.labels, used),
    scores: pickRows(known.scores, used),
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

/** The positions in `rows` of those that `among` holds. */
export function positionsAmong(rows: Uint32Array, among: ReadonlySet<number>): Uint32Array {
  return indicesWhere(rows.length, (k) => among.has(rows[k]));
}
