// A folder of parts as one table. Its columns are all the parts' by name, then the keys in their paths.
import { InputError } from '../runtime/errors';
import { FINDINGS_PER_CODE } from '../findings';
import { listColumns } from '../format';
import { indicesBetween } from '../numeric/buffers';
import { meaningOf, type ParsedColumn } from './cell-meanings';
import { ColumnBuilder, type ColumnCells } from './column-builder';
import { nameKey, uniqueNames } from './names';
import type { FolderSource } from './source';
import type { FileFacts, RowIndex, TableHead, TableSource } from './table-source';
import { noteCell } from './tally';

const SAMPLES_PER_PART = 200;
const SAMPLED_PARTS = 4;

export function withKeys(head: TableHead, keys: Map<string, string>): TableHead {
  const added = [...keys].filter(([name]) => !head.headings.includes(name));
  return {
    ...head,
    headings: [...head.headings, ...added.map(([name]) => name)],
    samples: [...head.samples, ...added.map(([, value]) => [value])],
    ranges: undefined,
  };
}

/** Each part's names, in the spelling of the first part that has them. Letter case and spaces do not count. */
function commonNames(heads: TableHead[]): string[][] {
  const spellings = new Map<string, string>();
  return heads.map(({ headings }) => {
    const names = uniqueNames(headings);
    const keys = names.map(nameKey);
    if (new Set(keys).size < keys.length) return names;
    keys.forEach((key, j) => spellings.set(key, spellings.get(key) ?? names[j]));
    return keys.map((key) => spellings.get(key) as string);
  });
}

/** Parts with few columns in common are different tables. */
function checkIsOneTable(folder: string, tables: TableSource[]): void {
  const namesOf = commonNames(tables.map(({ head }) => head));
  const odd = namesOf.findIndex(
    (names) => 2 * names.filter((name) => namesOf[0].includes(name)).length <= names.length,
  );
  if (odd < 0) return;
  const [first, other] = [0, odd].map((k) => `${tables[k].name} has ${listColumns(namesOf[k])}`);
  throw new InputError(`The files in ${folder} are not parts of one table: ${first}, but ${other}.`, {
    file: folder,
  });
}

/** `places` gives each part's index for each column, or -1. */
function joinHeads(heads: TableHead[], places: number[][]): TableHead {
  const columns = places[0].map((_, column) =>
    heads.map((head, k) => ({ head, j: places[k][column] })).filter(({ j }) => j >= 0),
  );
  return {
    ...heads[0],
    headings: columns.map(([{ head, j }]) => head.headings[j]),
    samples: columns.map((parts) =>
      parts
        .flatMap(({ head, j }) => head.samples[j].slice(0, SAMPLES_PER_PART))
        .slice(0, SAMPLED_PARTS * SAMPLES_PER_PART),
    ),
    displays: columns.map(([{ head, j }]) => head.displays?.[j] ?? {}),
    declared: columns.map((parts) => {
      const types = new Set(parts.map(({ head, j }) => head.declared?.[j]));
      return types.size === 1 ? [...types][0] : undefined;
    }),
  };
}

function joinFacts(tables: TableSource[]): FileFacts {
  const facts = tables.map((table) => table.facts);
  return {
    encoding: facts.find(({ encoding = 'utf-8' }) => encoding !== 'utf-8')?.encoding,
    nested: [...new Set(facts.flatMap(({ nested = [] }) => nested))],
  };
}

/** `cells` are the part's own, or else one text stands for all its rows. */
function append(builder: ColumnBuilder, cells: ColumnCells | string, rows: number, at: number): void {
  const { job } = builder;
  const parsed: ParsedColumn = { tally: {}, levels: [] };
  if (typeof cells === 'string') {
    const { value, text, traits } = meaningOf(cells, job, parsed.levels);
    job.target.fill(value, at, at + rows);
    for (const trait of traits) for (let row = 0; row < rows; row++) noteCell(parsed.tally, trait, row, text);
  } else {
    job.target.set('values' in cells ? cells.values : cells.codes, at);
    parsed.tally = cells.tally;
    if ('levels' in cells) parsed.levels = cells.levels ?? [];
    if ('levels' in cells && !cells.levels) job.presenceOnly = true;
  }
  builder.add(parsed, rows, at, at);
}

export function folderTable({ name, parts, skipped }: FolderSource, tables: TableSource[]): TableSource {
  const heads = tables.map(({ head }, k) => withKeys(head, parts[k].keys));
  checkIsOneTable(name, tables);
  const namesOf = commonNames(heads);
  const names = [...new Set(namesOf.flat())];
  const places = namesOf.map((each) => names.map((column) => each.indexOf(column)));
  // A part's keys come after its own columns.
  const own = places.map((each, k) => each.map((j) => (j < tables[k].head.headings.length ? j : -1)));
  const keyOf = (k: number, column: number): string =>
    places[k][column] < 0 ? '' : heads[k].samples[places[k][column]][0];
  const mostRows = tables.reduce((total, table) => total + table.mostRows, 0);
  /** The first data row of each part, and the lines of its rows. */
  const [starts, linesOf]: [number[], Uint32Array[]] = [[], []];
  const partAt = (row: number): number => starts.findLastIndex((start) => start <= row);
  return {
    name,
    kind: 'folder',
    head: joinHeads(heads, places),
    facts: { ...joinFacts(tables), skippedFiles: skipped },
    parts: tables,
    partOf(row) {
      const k = partAt(row);
      return { file: tables[k].name, line: linesOf[k][row - starts[k]] };
    },
    rowInNumberOrder(place) {
      const keys = tables.map((part) =>
        part.name.replaceAll('/', '\0').replace(/\d+/g, (digits) => digits.padStart(20, '0')),
      );
      for (const k of [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1))) {
        if (place < linesOf[k].length) return starts[k] + place;
        place -= linesOf[k].length;
      }
      return -1;
    },
    mostRows,
    async read(requests, { executor, onShare }) {
      const builders = requests.map((request) => new ColumnBuilder(request, mostRows));
      const fileRow = new Uint32Array(mostRows);
      const ragged: RowIndex['ragged'] = [];
      let [rows, dataRows, repeatedHeaders] = [0, 0, 0];
      for (const [k, table] of tables.entries()) {
        const wanted = requests.map((request) => ({ ...request, index: own[k][request.index] }));
        const { columns, index } = await table.read(
          wanted.filter((request) => request.index >= 0),
          { executor },
        );
        builders.forEach((builder, j) => {
          const cells = wanted[j].index < 0 ? keyOf(k, builder.job.index) : columns.shift();
          append(builder, cells ?? '', index.fileRow.length, rows);
        });
        for (const row of index.fileRow) fileRow[rows++] = dataRows + row;
        for (const row of index.ragged) ragged.push({ ...row, fileRow: dataRows + row.fileRow });
        [starts[k], linesOf[k]] = [dataRows, index.lines];
        dataRows += index.lines.length;
        repeatedHeaders += index.repeatedHeaders;
        onShare?.(1 / tables.length);
      }
      const lines = indicesBetween(1, dataRows + 1);
      return {
        columns: builders.map((builder) => builder.finish(rows)),
        index: {
          lines,
          fileRow: fileRow.subarray(0, rows),
          ragged: ragged.slice(0, FINDINGS_PER_CODE),
          repeatedHeaders,
        },
      };
    },
    async readRow(row) {
      const k = partAt(row);
      const cells = await tables[k].readRow(row - starts[k]);
      return names.map((_, j) => (own[k][j] < 0 ? keyOf(k, j) : cells.at(own[k][j])) ?? '');
    },
  };
}
