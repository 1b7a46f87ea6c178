// The parts of an encoded sample that the weights and the models may see.
import { type Folds, foldsOfRows } from '../../table/folds/folds';
import type { Feature } from '../../encoding/feature';
import type { EncodedSample } from '../../encoding/sample';
import { indicesWhere, sharedFloat64 } from '../../numeric/buffers';
import { type Matrix, pickColumns, pickRows } from '../../numeric/matrix';
import { type PerSide, perSide } from '../../sides';

/** The sample that the weights are fitted to. Its test rows are complete: they hold no unseen gap or level. */
export interface WeighingSample extends EncodedSample {
  /** For each test row, 1 if it is not complete; null if all are. */
  incomplete: Uint8Array | null;
  /** Of the sample's rows, where they are not independent. */
  units: PerSide<Folds> | null;
}

function shared({ rows, cols, data }: Matrix): Matrix {
  const copy = sharedFloat64(data.length);
  copy.set(data);
  return { rows, cols, data: copy };
}

export function withFeatures(
  sample: EncodedSample,
  keeps: (feature: Feature, place: number) => boolean,
): EncodedSample {
  const places = [...sample.features.keys()].filter((place) => keeps(sample.features[place], place));
  if (places.length === sample.features.length) return sample;
  return {
    ...sample,
    features: places.map((place) => sample.features[place]),
    sources: perSide((side) => places.map((place) => sample.sources[side][place])),
    x: perSide((side) => shared(pickColumns(sample.x[side], places))),
  };
}

/** Drops the indicators of gaps and levels that never vary in training: nothing can be learnt of them. */
export function withoutUnseenIndicators(sample: EncodedSample): EncodedSample {
  const { cols, data } = sample.x.train;
  return withFeatures(sample, ({ kind }, place) => {
    if (kind !== 'missing' && kind !== 'levels') return true;
    for (let at = place + cols; at < data.length; at += cols) if (data[at] !== data[place]) return true;
    return false;
  });
}

/** `incomplete` and `units` are of every row. */
export function weighingSample(
  sample: EncodedSample,
  columns: string[],
  { incomplete, units }: Pick<WeighingSample, 'incomplete' | 'units'>,
): WeighingSample {
  const names = new Set(columns);
  const narrowed = withFeatures(sample, ({ column }) => names.has(column));
  let { rows, x } = narrowed;
  if (incomplete) {
    const complete = indicesWhere(rows.test.length, (i) => incomplete[sample.rows.test[i]] === 0);
    rows = { ...rows, test: complete.map((place) => sample.rows.test[place]) };
    x = { ...x, test: pickRows(x.test, complete) };
  }
  return {
    ...narrowed,
    rows,
    x,
    incomplete,
    units: units && perSide((side) => foldsOfRows(units[side], rows[side])),
  };
}
