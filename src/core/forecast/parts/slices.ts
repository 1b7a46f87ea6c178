// Every figure for each value of one column.
import { type DraftFinding, hint } from '../../findings';
import { formatCount, formatDate, formatNumber, plural, quoteColumn } from '../../format';
import { thinned } from '../../numeric/buffers';
import { countBelow, quantileOfSorted } from '../../numeric/summary';
import { InputError } from '../../runtime/errors';
import { type PerSide, perSide, type Side } from '../../sides';
import { cellText } from '../../table/cells/cell-text';
import { requireNamed } from '../../table/columns/lookup';
import { type DataColumn, type Dataset, isNumeric, type NumberColumn } from '../../table/dataset';
import type { Evaluated } from '../evaluate';
import type { Slice } from '../result';
import type { Study } from '../scored-model';
import { roundNumber } from '../segments/conditions';
import { evaluatePart } from './evaluate-part';

/** The report's size must not grow with the rows. */
const MOST_SLICES = 200;
/** A number with more values than this is cut into ranges. */
const [MOST_VALUES, RANGES] = [60, 10];
const ROWS_FOR_CUTS = 10_000;

/** A key for each row, by which the slices are ordered; NaN for an empty cell. */
interface Keys {
  of: (side: Side, row: number) => number;
  /** `row` is a test row with that key. */
  text: (key: number, row: number) => string;
}

function ranges({ type, values }: NumberColumn, sorted: Float64Array): Keys {
  const edges = Array.from({ length: RANGES - 1 }, (_, k) => (k + 1) / RANGES).map((share) => {
    const [low, high] = [share - 0.02, share + 0.02].map((at) => quantileOfSorted(sorted, at));
    return type === 'date'
      ? sorted[Math.floor(share * sorted.length)]
      : low < high
        ? roundNumber(low, high)
        : low;
  });
  const cuts = Float64Array.from(new Set(edges));
  const show = (cut: number): string => (type === 'date' ? formatDate(cut) : formatNumber(cut, 15));
  return {
    of: (side, row) => (Number.isNaN(values[side][row]) ? NaN : countBelow(cuts, values[side][row])),
    text: (k) =>
      [k > 0 ? `> ${show(cuts[k - 1])}` : [], k < cuts.length ? `≤ ${show(cuts[k])}` : []]
        .flat()
        .join(' and '),
  };
}

function keysOf(column: DataColumn): Keys {
  const text = (_: number, row: number): string => cellText(column, 'test', row);
  if (!isNumeric(column)) {
    const order = [...column.levels.keys()].sort((a, b) => (column.levels[a] < column.levels[b] ? -1 : 1));
    const ranks = new Map(order.map((code, rank) => [code, rank]));
    return { of: (side, row) => ranks.get(column.codes[side][row]) ?? NaN, text };
  }
  const sorted = thinned(column.values.test, ROWS_FOR_CUTS).filter(Number.isFinite).sort();
  return new Set(sorted).size > MOST_VALUES
    ? ranges(column, sorted)
    : { of: (side, row) => column.values[side][row], text };
}

export function columnToSliceBy({ columns, files, target }: Dataset, name: string): DataColumn {
  const column = requireNamed(columns, name, files.train.file, 'by');
  const fault =
    column === target
      ? 'is the target, which is not known beforehand'
      : !column.present.test && `is not in ${files.test.file}`;
  if (fault)
    throw new InputError(
      `The test rows cannot be sliced by ${quoteColumn(column.name)}, since it ${fault}.`,
      { hints: [hint('by')] },
    );
  return column;
}

/** Each value that the test rows hold, in ascending order, with its rows on both sides. */
function rowsByValue(
  column: DataColumn,
  counts: PerSide<number>,
): { value: string; rows: PerSide<Uint32Array> }[] {
  const keys = keysOf(column);
  const groups = new Map<number, PerSide<number[]>>();
  for (let row = 0; row < counts.test; row++) {
    const key = keys.of('test', row);
    const group = groups.get(key) ?? { train: [], test: [] };
    groups.set(key, group);
    group.test.push(row);
  }
  for (let row = 0; row < counts.train; row++) groups.get(keys.of('train', row))?.train.push(row);
  return [...groups]
    .sort(([a], [b]) => a - b || Number(Number.isNaN(a)) - Number(Number.isNaN(b)))
    .map(([key, group]) => ({
      value: Number.isNaN(key) ? '' : keys.text(key, group.test[0]),
      rows: perSide((side) => Uint32Array.from(group[side])),
    }));
}

/** As a segment's rule reads. */
function sliceRule({ column, value }: Pick<Slice, 'column' | 'value'>): string {
  if (value === '') return `${quoteColumn(column)} is empty`;
  return `${quoteColumn(column)} ${/^[>≤] /.test(value) ? '' : '= '}${value.replaceAll('`', "'")}`;
}

interface Sliced {
  slices: Slice[];
  /** Each slice's rows. */
  parts: { rule: string; rows: PerSide<Uint32Array> }[];
  findings: DraftFinding[];
}

export function slicesOf({
  column,
  study,
  all,
}: {
  column: DataColumn;
  study: Study;
  all: Evaluated[];
}): Sliced {
  const groups = rowsByValue(column, study.sample.counts);
  const largest = new Set(
    groups.toSorted((a, b) => b.rows.test.length - a.rows.test.length).slice(0, MOST_SLICES),
  );
  const kept = groups.filter((group) => largest.has(group));
  const message = `${quoteColumn(column.name)} has ${plural(groups.length, 'value')} in the test rows; the ${formatCount(MOST_SLICES)} commonest have figures of their own.`;
  return {
    slices: kept.map(({ value, rows }) => ({
      column: column.name,
      value,
      rows: rows.test.length,
      trainRows: rows.train.length,
      evaluations: all.flatMap((one) => evaluatePart(study, one, rows)),
    })),
    parts: kept.map(({ value, rows }) => ({ rule: sliceRule({ column: column.name, value }), rows })),
    findings:
      kept.length < groups.length
        ? [{ code: 'many-slices', severity: 'info', message, columns: [column.name] }]
        : [],
  };
}
