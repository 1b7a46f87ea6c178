// Gaps, new levels and values outside the training range over all rows, where a side is an engine's sample.
import { formatCount, listColumns } from '../../format';
import { isListed } from '../../formats/cell-meanings';
import { spellingsFor } from '../../formats/missing-spellings';
import { isMissing } from '../../formats/numbers';
import type { Sources } from '../../formats/source';
import type { ColumnTotals } from '../../formats/totals';
import { type PerSide, perSide, type Side, SIDES } from '../../sides';
import { keyerFor } from '../cells/levels';
import type { CategoryColumn, DataColumn, Dataset, ExactColumn, NumberColumn, ValueRange } from '../dataset';

const NEW_LEVELS_KEPT = 20;

/** Null where there is no value. */
export function rangeOf(values: Float64Array): ValueRange | null {
  let [min, max] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min <= max ? { min, max } : null;
}

const rangeIn = ({ min = null, max = null }: ColumnTotals): ValueRange | null =>
  min === null || max === null ? null : { min, max };

/** The totals of a side that is held whole, as an engine would give them. */
function totalsOfHeld(column: DataColumn, side: Side, training: ValueRange | null): ColumnTotals {
  const { name } = column;
  if ('levels' in column) {
    const rows = new Float64Array(column.levels.length + 1);
    for (const code of column.codes[side]) rows[code + 1]++;
    const levels = column.levels.map((level, code): [string, number] => [level, rows[code + 1]]);
    return { name, gaps: rows[0], levels: levels.filter(([, count]) => count > 0) };
  }
  // An engine counts whole milliseconds.
  const values = column.type === 'date' ? column.values[side].map(Math.floor) : column.values[side];
  const count = (test: (value: number) => boolean): number =>
    values.reduce((total, value) => total + Number(test(value)), 0);
  const beyond = training && {
    below: count((value) => value < training.min),
    above: count((value) => value > training.max),
  };
  return { name, gaps: count(Number.isNaN), ...rangeOf(values), ...beyond };
}

function ofNumbers({ name }: NumberColumn, { train, test }: PerSide<ColumnTotals>): ExactColumn {
  const [training, tested] = [rangeIn(train), rangeIn(test)];
  const outside = training &&
    tested && { train: training, test: tested, below: test.below ?? 0, above: test.above ?? 0 };
  return { name, gaps: { train: train.gaps, test: test.gaps }, outside, newLevels: null };
}

/** Texts are one level, or a gap, by the rules that the sample was read by. */
function ofLevels(column: CategoryColumn, totals: PerSide<ColumnTotals>, missing: string[]): ExactColumn {
  const texts = perSide((side) => totals[side].levels ?? []);
  const keyOf = keyerFor(...SIDES.map((side) => texts[side].map(([text]) => text.trim())));
  const [spellings, held] = [spellingsFor(column.name, missing), new Set(column.levels.map(keyOf))];
  const isGap = (text: string): boolean =>
    text === '' || isListed(text, spellings) || (isMissing(text) && !held.has(keyOf(text)));
  const gaps = perSide((side) => totals[side].gaps);
  const levels = perSide((side) => {
    const merged = new Map<string, { level: string; rows: number }>();
    for (const [text, rows] of texts[side].toSorted(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))) {
      const level = text.trim();
      const earlier = merged.get(keyOf(level));
      if (isGap(level)) gaps[side] += rows;
      else if (earlier) earlier.rows += rows;
      else merged.set(keyOf(level), { level, rows });
    }
    return merged;
  });
  const fresh = [...levels.test].flatMap(([key, counted]) => (levels.train.has(key) ? [] : counted));
  const newLevels = {
    count: fresh.length,
    rows: fresh.reduce((total, { rows }) => total + rows, 0),
    commonest: fresh.sort((a, b) => b.rows - a.rows).slice(0, NEW_LEVELS_KEPT),
    known: levels.train.size,
  };
  return { name: column.name, gaps, outside: null, newLevels };
}

function exactColumn(column: DataColumn, sources: Sources, missing: string[]): ExactColumn | null {
  const on = (side: Side, training: ValueRange | null): ColumnTotals | undefined => {
    const totals = sources[side]?.totals;
    return totals
      ? totals.columns.find(({ name }) => name === column.name)
      : totalsOfHeld(column, side, training);
  };
  const train = on('train', null);
  const test = train && on('test', rangeIn(train));
  // An engine may have counted it as another type than these two samples agree on.
  if (!train || !test || [train, test].some((own) => 'levels' in own !== 'levels' in column)) return null;
  return 'levels' in column ? ofLevels(column, { train, test }, missing) : ofNumbers(column, { train, test });
}

/** The same dataset, unless a side has totals. */
export function withExactCounts(dataset: Dataset, sources: Sources, missing: string[]): Dataset {
  const totals = perSide((side) => sources[side]?.totals);
  if (!totals.train && !totals.test) return dataset;
  const columns = dataset.inputs.flatMap((column) => exactColumn(column, sources, missing) ?? []);
  const files = perSide((side) => ({
    ...dataset.files[side],
    ...(totals[side] && { sampledFrom: totals[side].rows }),
  }));
  const drawn = SIDES.flatMap((side) => {
    if (!totals[side]) return [];
    const { engine, rows, labelled } = totals[side];
    const kept = labelled > 0 ? `, which keeps all ${formatCount(labelled)} with a label` : '';
    return `${engine} drew a seeded sample of ${formatCount(files[side].fileRows)} of the ${formatCount(rows)} rows of ${files[side].file}${kept}.`;
  });
  const counted = new Set(columns.map(({ name }) => name));
  const others = dataset.inputs.map(({ name }) => name).filter((name) => !counted.has(name));
  const where = others.length === 0 ? 'every input' : `every input but ${listColumns(others)}`;
  const scope = `The counts of gaps, new levels and values outside the training range are exact, over all rows, in ${where}. Every other figure, and each export, covers the sample alone.`;
  const rows = perSide((side) => totals[side]?.rows ?? files[side].rows);
  return { ...dataset, files, exact: { rows, columns }, sampling: [...dataset.sampling, ...drawn, scope] };
}
