// Results with a row for each row of a table: the exports' columns, with their types in place of CSV's text.
import type { ModelOutput } from '../core/learners/saved/apply';
import type { Analysis } from '../core/service/analysis';
import type { DataColumn, RowOrigins } from '../core/table/dataset';
import { usedIndices } from '../core/table/rows/row-origins';
import type { FileRows } from '../node/csv-text';
import { columnsToLabelBy, MOST_ROWS_TO_LABEL } from '../node/row-tables';

/** NaN is a gap. With `levels`, each value is an index into them. */
export interface ResultColumn {
  name: string;
  values: Float64Array;
  /** Arrow's name for it; a double by default. */
  type?: 'int64' | 'timestamp[ms]';
  levels?: unknown[];
}

type Ids = FileRows['ids'];

/** Classes as the target held them, so that they compare equal to it. */
export function classValues(names: string[]): unknown[] {
  if (names.every((name) => name === 'true' || name === 'false')) return names.map((name) => name === 'true');
  return names.every((name) => String(Number(name)) === name) ? names.map(Number) : names;
}

/** The rows of a result, each of which is a data row of the table. */
export class ResultRows {
  private readonly used: Int32Array;

  constructor(
    private readonly origins: RowOrigins,
    private readonly fileRows: ArrayLike<number> = Array.from(origins.lines.keys()),
  ) {
    this.used = usedIndices(origins);
  }

  /** `row`, from 0 in the whole table, and the ids. */
  keys(ids: Ids = []): ResultColumn[] {
    const values = Float64Array.from(this.fileRows, (row) => this.origins.rowNumbers?.[row] ?? row);
    const places = Float64Array.from(this.fileRows);
    return [
      { name: 'row', type: 'int64', values },
      ...ids.map((id) => ({
        name: id.name === 'row' ? 'row_id' : id.name,
        levels: id.values,
        values: places,
      })),
    ];
  }

  /** `valueOf` takes an index among the rows used. */
  column(name: string, valueOf: (row: number) => number, unused = NaN): ResultColumn {
    const { used, fileRows } = this;
    return {
      name,
      values: Float64Array.from(fileRows, (row) => (used[row] < 0 ? unused : valueOf(used[row]))),
    };
  }

  coded(name: string, levels: unknown[], codeOf: (row: number) => number, unused = NaN): ResultColumn {
    return { ...this.column(name, (row) => (codeOf(row) < 0 ? NaN : codeOf(row)), unused), levels };
  }

  /** `prediction`, then for classes `class` and a `p_NAME` for each. */
  predicted({ values, classes }: ModelOutput): ResultColumn[] {
    const value = this.column('prediction', (row) => values?.[row] ?? NaN);
    if (!classes) return [value];
    const { names, predicted, probabilities } = classes;
    const chosen = this.coded('class', classValues(names), (row) => predicted[row]);
    return [
      values ? value : { ...chosen, name: 'prediction' },
      chosen,
      ...names.map((name, k) =>
        this.column(`p_${name}`, (row) => probabilities.data[row * names.length + k]),
      ),
    ];
  }
}

/** Each row's classes, as a list. */
function classSets(rows: ResultRows, names: string[], sets: Uint8Array): ResultColumn {
  const [values, codes] = [classValues(names), new Map<string, number>()];
  const levels: unknown[][] = [];
  const column = rows.column('classes', (row) => {
    const members = sets.subarray(row * names.length, (row + 1) * names.length);
    const key = members.join('');
    if (!codes.has(key)) codes.set(key, levels.push(values.filter((_, k) => members[k])) - 1);
    return codes.get(key) ?? NaN;
  });
  return { ...column, levels };
}

export function predictionColumns({ dataset, report, rows: results }: Analysis, ids: Ids): ResultColumn[] {
  const { test } = dataset.origins;
  const rows = report.data.split === null ? new ResultRows(test) : new ResultRows(test, test.fileRow);
  const names = dataset.outcome?.classes?.names ?? [];
  const classes = results.classes && { names, ...results.classes };
  const [prediction, ...ofClasses] = rows.predicted({ values: results.predictions?.value ?? null, classes });
  const intervals = results.predictions?.intervals();
  return [
    ...rows.keys(ids),
    prediction,
    rows.column('lower', (row) => intervals?.lower[row] ?? -Infinity, -Infinity),
    rows.column('upper', (row) => intervals?.upper[row] ?? Infinity, Infinity),
    rows.coded('supported', [false, true], (row) => results.supported[row], 0),
    ...ofClasses,
    ...(classes ? [classSets(rows, names, classes.sets())] : []),
  ];
}

export function weightColumns({ dataset, rows: { trainWeights } }: Analysis, ids: Ids): ResultColumn[] {
  const rows = new ResultRows(dataset.origins.train);
  return [...rows.keys(ids), rows.column('weight', (row) => trainWeights[row], 0)];
}

function testCells(rows: ResultRows, column: DataColumn): ResultColumn {
  const name = column.name === 'row' ? 'row_input' : column.name;
  if ('levels' in column) return rows.coded(name, column.levels, (row) => column.codes.test[row]);
  const cells = rows.column(name, (row) => column.values.test[row]);
  return column.type === 'date'
    ? { ...cells, values: cells.values.map(Math.floor), type: 'timestamp[ms]' }
    : cells;
}

/** As to-label.csv, less its empty column. Null with no forecast. */
export function toLabelColumns({ dataset, rows: results }: Analysis, ids: Ids): ResultColumn[] | null {
  const order = results.labelOrder();
  if (!order) return null;
  const { test } = dataset.origins;
  const rows = new ResultRows(
    test,
    order.subarray(0, MOST_ROWS_TO_LABEL).map((row) => test.fileRow[row]),
  );
  return [...rows.keys(ids), ...columnsToLabelBy(dataset).map((column) => testCells(rows, column))];
}
