// Test rows that a join has copied: they repeat an id, or whole rows, far more often than training rows do.
import { type DataColumn, type Dataset, isNumeric } from '../../table/dataset';
import { type Cells, findTwins, numberDistinctRows } from '../../table/rows/equal-rows';
import { indexOfMinimum, mean } from '../../numeric/summary';
import { indicesBetween, pick } from '../../numeric/buffers';
import { permutation, sampleIndices, seededRandom } from '../../numeric/random';
import { type PerSide, perSide } from '../../sides';

export interface Copies {
  /** The id column, where it is that which repeats. */
  id: string | null;
  /** The test rows that repeat an earlier one, ascending. */
  rows: Uint32Array;
}

const PROBES = 2000;
/** The share of the test rows that must have a twin: by their id, and by their inputs. */
const [LEAST_BY_ID, LEAST_BY_INPUTS] = [0.01, 0.1];
const FEWEST_COPIES = 5;
/** Where more training rows than this have a twin, twins are a trait of the table, which a shift can multiply. */
const MOST_USUAL = 0.05;
/** Twins must be this many times as common as chance matches. */
const OVER_CHANCE = 5;

const cellsOf = (column: DataColumn): PerSide<Cells> => (isNumeric(column) ? column.values : column.codes);

const hasGaps = (column: DataColumn): boolean =>
  isNumeric(column) ? column.values.test.includes(NaN) : column.codes.test.includes(-1);

/**
 * Each row is given another's cell in the column with most values. For each such hybrid, a third row that equals it,
 * which can only be by chance, or -1.
 */
function hybridTwins(columns: Cells[], rows: Uint32Array): number[] {
  const others = permutation(rows.length, seededRandom(0, 'hybrids')).map((k) => rows[k]);
  const finest = indexOfMinimum(columns.map((cells) => -new Set(pick(cells, rows)).size));
  const hybrids = columns.map((cells, j) =>
    cells.slice(0, rows.length).map((_, k) => cells[(j === finest ? others : rows)[k]]),
  );
  const probes = { train: new Uint32Array(0), test: indicesBetween(0, rows.length) };
  const areEqual = (a: number, b: number): boolean => columns.every((cells) => Object.is(cells[a], cells[b]));
  return findTwins({ train: columns, test: hybrids }, probes).test.map((twin, k) =>
    twin < 0 || areEqual(twin, rows[k]) || areEqual(twin, others[k]) ? -1 : twin,
  );
}

function copiesIn(key: DataColumn[], byId: boolean): Uint32Array | null {
  const columns = perSide((side) => key.map((column) => cellsOf(column)[side]));
  const counts = perSide((side) => columns[side][0].length);
  const probes = perSide((side) => sampleIndices(counts[side], PROBES, seededRandom(0, 'copies')));
  const share = (twins: number[]): number => mean(twins.map((twin) => Number(twin >= 0)));
  const none = new Uint32Array(0);
  const within = share(
    findTwins({ train: columns.test, test: columns.test }, { train: probes.test, test: none }).train,
  );
  if (within < (byId ? LEAST_BY_ID : LEAST_BY_INPUTS)) return null;
  // Rows of a few discrete inputs match by chance, and then they match training rows too. A share that n rows
  // never show may still be 3/n.
  const { train, test } = findTwins(columns, probes);
  if (!byId && share(train) > MOST_USUAL) return null;
  const chance = Math.max(
    share(train),
    byId ? 0 : Math.max(share(test), 3 / counts.train, share(hybridTwins(columns.test, probes.test))),
  );
  if (within < OVER_CHANCE * chance * Math.max(1, counts.test / counts.train)) return null;
  const { copies } = numberDistinctRows(columns.test);
  return copies.length >= FEWEST_COPIES ? copies : null;
}

export function findCopies({ columns, inputs, id, time, group }: Dataset): Copies | null {
  const idColumn = columns.find(({ name, present }) => name === id && present.train && present.test);
  // Ids may start again each day, and row numbers in each part of a file, so the inputs must repeat with them.
  const key = [
    ...(idColumn && !hasGaps(idColumn) ? [idColumn] : []),
    ...inputs,
    ...[time, group].filter((column) => column !== null),
  ];
  const byId = key[0] === idColumn;
  const rows = copiesIn(key, byId);
  return rows && { id: byId ? id : null, rows };
}
