// `--sample`: which test rows it must keep, and what the report says of it.
import type { StageCache } from '../../runtime/cache';
import { formatCount, plural } from '../../format';
import type { Options } from '../../options';
import { isMissing } from '../../formats/numbers';
import type { LabelledRows } from '../../formats/reservoir';
import type { Sources } from '../../formats/source';
import { Table } from '../../formats/table';
import type { ReadContext } from '../../formats/table-source';
import { findNamed } from '../columns/lookup';
import { columnNamedLike } from '../labels/column-pairs';
import { normalKey } from '../labels/keys';
import { readLabelTables } from '../labels/label-file';
import type { InputFile } from '../notes';
import { hasHeader, namedSlots } from '../columns/pairs';
import { isIdName } from '../roles/identifiers';

/** Plain data, so that it can key a cache. */
export interface Labelled {
  rows: number[];
  ids: { column: string; values: string[] }[];
  target?: string;
}

async function ofLabelsFile(table: Table, { target, id }: Options, context: ReadContext): Promise<Labelled> {
  const slots = namedSlots({ source: 'labels', table });
  const label = findNamed(slots, target ?? '') ?? slots.at(-1);
  if (!label) return { rows: [], ids: [] };
  const labels = await table.verbatim(label.index, context);
  const ofLabelled = <T>(all: T[]): T[] => all.filter((_, at) => !isMissing(labels[at].trim()));
  const others = slots.filter((slot) => slot !== label && hasHeader(slot));
  const row = findNamed(others, 'row');
  const key =
    row ??
    columnNamedLike(others, id.at(0) ?? '') ??
    others.find(({ name }) => isIdName(name)) ??
    others.at(0);
  if (!key) return { rows: ofLabelled([...labels.keys()]), ids: [] };
  const keys = ofLabelled(await table.verbatim(key.index, context)).map((text) => text.trim());
  if (row) return { rows: keys.map(Number), ids: [] };
  return { rows: [], ids: [{ column: id.at(0) ?? key.name, values: keys.map((each) => normalKey(each)) }] };
}

/** The test rows that have a label: entered, in the file of test labels, or in the test file's own target column. */
export async function findLabelled(
  { testLabels, test }: Sources,
  options: Options,
  context: ReadContext & { cache: StageCache },
): Promise<Labelled> {
  const target = options.target ?? undefined;
  const listed = testLabels
    ? await context.cache.get('labelled-rows', [testLabels.version, target, options.id.join()], async () => {
        const tables = await readLabelTables(testLabels, (each) =>
          Table.read(each, {}, { executor: context.executor }),
        );
        return Promise.all(tables.map((table) => ofLabelsFile(table, options, context)));
      })
    : [];
  const rows = [...listed.flatMap((file) => file.rows), ...options.enteredLabels.map(({ row }) => row)];
  return { rows, ids: listed.flatMap((file) => file.ids), target: test && target };
}

export function labelledRows({ rows, ids, target }: Labelled): LabelledRows {
  const cells: LabelledRows['cells'] = [...new Set(ids.map(({ column }) => column))].map((column) => {
    const known = new Set(ids.flatMap((each) => (each.column === column ? each.values : [])));
    return { column, isLabelled: (text) => known.has(normalKey(text.trim())) };
  });
  if (target !== undefined) cells.push({ column: target, isLabelled: (text) => !isMissing(text.trim()) });
  return { rows: new Set(rows), cells };
}

/** A sentence for each file that was sampled. */
export function samplingSentences(files: (InputFile | undefined)[]): string[] {
  return files.flatMap((file) => {
    const sample = file?.table.source.facts.sample;
    if (!sample) return [];
    const { name, index } = file.table;
    const kept = sample.labelled > 0 ? `, which keeps all ${plural(sample.labelled, 'labelled row')}` : '';
    return `Only a seeded sample of ${formatCount(index.lines.length)} of the ${formatCount(sample.of)} rows of ${name} was read${kept}; every figure and export covers those rows alone.`;
  });
}
