// Which shifts matter: the inputs to set aside, those that the weights see, and what unseen cells cost.
import type { DataColumn, Dataset } from '../../table/dataset';
import type { Folds } from '../../table/folds/folds';
import { sharedUint8 } from '../../numeric/buffers';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { type PerSide, perSide, type Side } from '../../sides';
import type { ColumnReport } from '../result';
import { separatesFiles } from '../columns/separation';
import { designEffects } from '../columns/units';
import { findUnseenCells, type UnseenCells } from '../support/unseen';
import type { ColumnImportance, ImportanceRequest } from './importance';

export interface Relevance {
  /** They separate the files but have no importance. Largest shift first. */
  setAside: DataColumn[];
  /** What the models see. */
  modelled: DataColumn[];
  /** What the ridge sees: not a category of no importance with many unseen cells. */
  encoded: DataColumn[];
  /** What the weights see: not a time that separates the files, nor a column with many unseen cells. */
  weighed: DataColumn[];
  /** Inputs whose unseen gaps and levels cost nothing. */
  unimportant: DataColumn[];
  /** For each test row, 1 if a weighed input holds an unseen gap or level; null if none does. */
  incomplete: Uint8Array | null;
  /** For each test row, the extra expected loss from such cells; null if none costs anything. */
  unseenCost: Float64Array | null;
}

/** Hiding a column of pure noise seldom raises a held-out loss by more than this share. */
const NEGLIGIBLE_IMPORTANCE = 0.01;
/** Columns that are each negligible may not add up to more than this. */
const NEGLIGIBLE_TOTAL_IMPORTANCE = 0.03;
/** With fewer independent training rows, finding no importance says nothing. */
const FEWEST_ROWS = 50;
/** Each costs a pass of the trees. Where more columns than this separate the files, the rest stay inputs. */
const MOST_MEASURED = 16;
const SEPARATION_ROWS = 2000;
/** The weights are fitted without the rows that hold unseen cells, but without the column past this share. */
const MOST_INCOMPLETE = 0.25;
/** Unseen levels in a smaller share of the test rows are not worth the loss of their column. */
const LEAST_UNSEEN = 0.01;

function findSeparators({ inputs, files }: Dataset, columns: ColumnReport[], seed: number): DataColumn[] {
  const byName = new Map(inputs.map((input) => [input.name, input]));
  const shifted = columns.flatMap(({ name, shifted }) => (shifted && byName.get(name)) || []);
  if (shifted.length === 0) return [];
  const random = seededRandom(seed, 'separation');
  const rows = perSide((side) => sampleIndices(files[side].rows, SEPARATION_ROWS, random));
  return shifted.filter((column) => separatesFiles(column, rows));
}

function isConstant(column: DataColumn, side: Side): boolean {
  const cells = 'values' in column ? column.values[side] : column.codes[side];
  const filled = (cell: number): boolean => ('values' in column ? !Number.isNaN(cell) : cell >= 0);
  const first = cells.find(filled);
  return !cells.some((cell) => cell !== first && filled(cell));
}

/** Training cannot show the importance of a column that it holds constant, unless that only names each file. */
const variesOnlyInTest = (column: DataColumn): boolean =>
  isConstant(column, 'train') && !isConstant(column, 'test');

/** Among many rare levels some are always new. The encoding pools those with the rare ones of training. */
const exceedsChance = ({ rows, chanceShare }: UnseenCells, testRows: number): boolean =>
  rows.length > 2 * chanceShare * testRows;

function harmlessAmong(columns: DataColumn[], importances: Map<DataColumn, ColumnImportance>): DataColumn[] {
  const importance = (column: DataColumn): number => importances.get(column)?.importance ?? Infinity;
  let total = 0;
  const harmless = columns
    .filter((column) => importance(column) <= NEGLIGIBLE_IMPORTANCE)
    .sort((a, b) => importance(a) - importance(b))
    .filter((column) => (total += importance(column)) <= NEGLIGIBLE_TOTAL_IMPORTANCE);
  return columns.filter((column) => harmless.includes(column));
}

/** Marks the rows with unseen cells, from the column with fewest, and gives up the columns that would mark too many. */
function markIncomplete(
  unseen: UnseenCells[],
  testRows: number,
): { marks: Uint8Array | null; givenUp: DataColumn[] } {
  const marks = sharedUint8(testRows);
  const givenUp: DataColumn[] = [];
  let marked = 0;
  for (const { column, rows } of unseen.filter((cells) => exceedsChance(cells, testRows)).reverse()) {
    const added = rows.filter((row) => marks[row] === 0);
    if (marked + added.length > MOST_INCOMPLETE * testRows) givenUp.push(column);
    else {
      for (const row of added) marks[row] = 1;
      marked += added.length;
    }
  }
  return { marks: marked > 0 ? marks : null, givenUp };
}

/** Held-out training rows already pay for the levels that are unseen by chance, so only the excess is charged. */
function costOfRows(
  unseen: UnseenCells[],
  importances: Map<DataColumn, ColumnImportance>,
  testRows: number,
): Float64Array | null {
  let costs: Float64Array | null = null;
  for (const { column, rows, chanceShare } of unseen) {
    const cost = (importances.get(column)?.cost ?? 0) * (1 - (chanceShare * testRows) / rows.length);
    if (!(cost > 0)) continue;
    costs ??= new Float64Array(testRows);
    for (const row of rows) costs[row] += cost;
  }
  return costs;
}

export function allRelevant({ inputs }: Dataset): Relevance {
  return {
    setAside: [],
    modelled: inputs,
    encoded: inputs,
    weighed: inputs,
    unimportant: [],
    incomplete: null,
    unseenCost: null,
  };
}

/** `measure` is null with no target. It is not called unless a column separates the files or has unseen cells. */
export async function findRelevance(
  dataset: Dataset,
  columns: ColumnReport[],
  { units, seed }: { units: PerSide<Folds> | null; seed: number },
  measure: ((request: ImportanceRequest) => Promise<ColumnImportance[]>) | null,
): Promise<Relevance> {
  const { inputs, files, time } = dataset;
  const separators = findSeparators(dataset, columns, seed);
  const unseen = findUnseenCells(inputs);
  const withUnseen = unseen.map(({ column }) => column);
  // A ridge has no answer for a new level, and would be unsure of those rows whatever the column is worth.
  const withNewLevels = unseen
    .filter((cells) => 'codes' in cells.column && exceedsChance(cells, files.test.rows))
    .flatMap(({ column, rows }) => (rows.length >= LEAST_UNSEEN * files.test.rows ? column : []));
  const mayGo = [...new Set([...separators.slice(0, MOST_MEASURED), ...withNewLevels])];
  const asked = [...new Set([...separators.slice(0, MOST_MEASURED), ...withUnseen])];
  const names = asked.map(({ name }) => name);
  const request = { columns: names, forced: names.slice(0, MOST_MEASURED), onErrors: mayGo.length > 0 };
  const measured =
    measure && asked.length > 0 && files.train.rows >= FEWEST_ROWS ? await measure(request) : [];
  const designEffectOf = designEffects(units);
  const importances = new Map(
    measured.map(({ cost, importance }, k) => {
      const canTell =
        !variesOnlyInTest(asked[k]) && files.train.rows / designEffectOf(asked[k]).train >= FEWEST_ROWS;
      return [asked[k], { cost, importance: canTell ? importance : Infinity }];
    }),
  );

  const gone = harmlessAmong(mayGo, importances);
  const setAside = gone.filter((column) => separators.includes(column));
  const unimportant = withUnseen.filter(
    (column) => (importances.get(column)?.importance ?? Infinity) <= NEGLIGIBLE_IMPORTANCE,
  );
  const encoded = inputs.filter((column) => !gone.includes(column));
  const isSeparatingTime = (column: DataColumn): boolean =>
    column.name === time?.name && separators.includes(column);
  const remaining = unseen.filter(({ column }) => !gone.includes(column));
  const { marks, givenUp } = markIncomplete(remaining, files.test.rows);
  const costly = remaining.filter(({ column }) => !unimportant.includes(column));
  return {
    setAside,
    modelled: inputs.filter((column) => !setAside.includes(column)),
    encoded,
    weighed: encoded.filter((column) => !givenUp.includes(column) && !isSeparatingTime(column)),
    unimportant,
    incomplete: marks,
    unseenCost: costOfRows(costly, importances, files.test.rows),
  };
}
