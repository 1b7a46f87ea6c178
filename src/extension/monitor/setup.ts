// From a click on a folder or a table to the options of a monitor, asking only what is not obvious.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { formatCount } from '../../core/format';
import { isTableName, tableStem } from '../../core/formats/file-names';
import {
  ANALYSIS_ONLY,
  CALENDAR_STEPS,
  type MonitorOptions,
  parseMonitorOptions,
} from '../../core/monitor/options';
import { type Options, optionsSchema } from '../../core/options';
import { parseOptions } from '../../core/parse-options';
import type { MonitorChange, MonitorPlace } from '../../monitor-protocol';
import { columnChoice } from '../choose/column-choices';
import { answered, type Choice, pick, type Question } from '../choose/pick';
import { settleColumns, withLabelsFound } from '../choose/setup';
import { chooseTable } from '../choose/tables';
import { isFolder } from '../files';
import { readHead } from '../headers';
import { pathOf, uriText } from './paths';

const REFERENCE_NAME = /^(reference|train(ing)?)$/i;
const LABELS_NAME = /^(labels|outcomes|actuals)$/i;
const USUAL_ROWS = [500, 1000, 10_000];

const QUESTIONS = {
  reference: { title: 'Reference', placeholder: 'Which file holds the reference rows, with their target?' },
  batches: { title: 'Batches', placeholder: 'Where do the batches arrive?' },
  testLabels: { title: 'Late labels', placeholder: 'Where do the labels arrive?' },
  history: { title: 'History', placeholder: 'Where should the history be kept?' },
} satisfies Record<MonitorPlace, Question>;

/** What lies in a folder: its tables, and its folders that are empty or hold some. */
async function contentsOf(folder: string): Promise<{ tables: string[]; folders: string[] }> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => !/^[._]/.test(name)).sort();
  const inside = await Promise.all(names.map((name) => readdir(join(folder, name)).catch(() => null)));
  const paths = names.map((name) => join(folder, name));
  return {
    tables: paths.filter((path) => isTableName(path)),
    folders: paths.filter(
      (path, k) => !isTableName(path) && (inside[k]?.length === 0 || inside[k]?.some(isTableName)),
    ),
  };
}

const named = (paths: string[], name: RegExp): string[] =>
  paths.filter((path) => name.test(tableStem(basename(path))));

async function browseFolder(title: string, near: string): Promise<string> {
  const defaultUri = vscode.Uri.file(dirname(near));
  return pathOf(
    answered(
      await vscode.window.showOpenDialog({
        title,
        defaultUri,
        canSelectFiles: false,
        canSelectFolders: true,
      }),
    )[0],
  );
}

/** Asks for a folder or a table, offering first the folders beside `near`. */
async function askPaths(
  question: Question,
  near: string,
  taken: string[],
  first: Choice<string[]>[] = [],
): Promise<string[]> {
  const folders = (await contentsOf(dirname(near))).folders
    .filter((path) => !taken.includes(path))
    .map((path) => ({ label: basename(path), icon: 'folder', value: [path] }));
  const another = { label: 'Another folder…', icon: 'folder-opened', value: null };
  const answer = await chooseTable<string[] | null>(question, uriText(near), [...first, ...folders, another]);
  if (answer === null) return [await browseFolder(question.title, near)];
  return typeof answer === 'string' ? [pathOf(answer)] : answer;
}

/** A lone table is cut into batches; a folder's tables are batches already. */
async function askEvery(batches: string): Promise<MonitorChange> {
  if (await isFolder(uriText(batches))) return { every: undefined };
  const dates = (await readHead(uriText(batches))).columns.filter(({ type }) => type === 'date');
  const title = `Batches of ${basename(batches)}`;
  const byRows = (value: number): Choice<number> => ({
    label: `${formatCount(value)} rows`,
    icon: 'list-flat',
    value,
  });
  const steps = CALENDAR_STEPS.map((value) => ({ label: `A ${value}`, icon: 'calendar', value }));
  const every = await pick<MonitorOptions['every']>(
    { title, placeholder: 'How much is one batch? Choose, or type a number of rows' },
    [...(dates.length > 0 ? steps : []), ...USUAL_ROWS.map(byRows)],
    (text) => (/^[1-9]\d{0,9}$/.test(text) ? byRows(Number(text)) : undefined),
  );
  if (typeof every === 'number') return { every };
  const time =
    dates.length === 1
      ? dates[0].name
      : await pick({ title, placeholder: 'By which date?' }, dates.map(columnChoice));
  return { every, time };
}

export async function askPlace(
  place: MonitorPlace,
  { reference, batches }: Pick<MonitorOptions, 'reference' | 'batches'>,
): Promise<MonitorChange> {
  const [question, near] = [QUESTIONS[place], batches.at(0) ?? reference];
  switch (place) {
    case 'reference':
      return { reference: pathOf(await chooseTable(question, uriText(near))) };
    case 'batches': {
      const paths = await askPaths(question, reference, []);
      return { batches: paths, ...(await askEvery(paths[0])) };
    }
    case 'testLabels': {
      const none = {
        label: 'Nowhere',
        description: 'there are none, or the batches hold them',
        icon: 'circle-slash',
        value: [],
      };
      return { testLabels: await askPaths(question, near, batches, [none]) };
    }
    case 'history': {
      const history = await pick<string | null | undefined>(question, [
        {
          label: '.covshift',
          description: `beside ${basename(near)}`,
          icon: 'database',
          value: join(dirname(near), '.covshift'),
        },
        { label: 'Another folder…', icon: 'folder-opened', value: null },
        {
          label: 'Nowhere',
          description: 'each opening judges every batch again',
          icon: 'circle-slash',
          value: undefined,
        },
      ]);
      return { history: history === null ? await browseFolder(question.title, near) : history };
    }
  }
}

/** All that an analysis and a monitor have in common, but for the pipeline's conditions. */
export function sharedOptions(options: Options): MonitorChange {
  const apart: string[] = [...ANALYSIS_ONLY, 'testLabels', 'failOn'];
  const names = (Object.keys(optionsSchema.entries) as (keyof Options)[]).filter(
    (name) => !apart.includes(name),
  );
  return {
    ...Object.fromEntries(names.map((name) => [name, options[name]])),
    labels: options.labels && pathOf(options.labels),
  };
}

/** The reference and the batches, as far as the click and the names settle them. */
async function placesMeant(clicked: string): Promise<{ reference?: string; batches?: string }> {
  if (await isFolder(uriText(clicked))) {
    const { tables, folders } = await contentsOf(clicked);
    const [inside, beside] = [tables, (await contentsOf(dirname(clicked))).tables].map((all) =>
      named(all, REFERENCE_NAME),
    );
    const references = inside.length > 0 ? inside : beside;
    const reference = references.length === 1 ? references[0] : undefined;
    // A folder that holds the reference and other folders is the whole project.
    if (!reference || inside.length === 0 || folders.length === 0) return { reference, batches: clicked };
    const others = folders.filter((path) => !LABELS_NAME.test(basename(path)));
    return { reference, batches: others.length === 1 ? others[0] : undefined };
  }
  if (named([clicked], REFERENCE_NAME).length > 0) return { reference: clicked };
  return pick<{ reference?: string; batches?: string }>(
    { title: basename(clicked), placeholder: 'What does this table hold?' },
    [
      {
        label: 'Rows in service',
        description: 'to cut into batches',
        icon: 'split-vertical',
        value: { batches: clicked },
      },
      {
        label: 'One batch',
        description: `of those in ${basename(dirname(clicked))}`,
        icon: 'folder',
        value: { batches: dirname(clicked) },
      },
      {
        label: 'The reference',
        description: 'rows on which the model is known to do well',
        icon: 'table',
        value: { reference: clicked },
      },
    ],
  );
}

export async function setUpMonitor(clicked?: vscode.Uri): Promise<MonitorOptions> {
  const meant = clicked ? await placesMeant(pathOf(clicked)) : {};
  const reference =
    meant.reference ??
    pathOf(await chooseTable(QUESTIONS.reference, meant.batches && uriText(meant.batches)));
  const batches = meant.batches ?? (await askPaths(QUESTIONS.batches, reference, []))[0];
  const every = await askEvery(batches);

  const tables = (await contentsOf(batches)).tables.filter((path) => path !== reference);
  const first = every.every === undefined ? (tables.at(0) ?? reference) : batches;
  const settled = await settleColumns(
    await withLabelsFound(parseOptions({ train: uriText(reference), test: uriText(first) })),
  );
  const obvious = named((await contentsOf(dirname(batches))).folders, LABELS_NAME).filter(
    (path) => path !== batches,
  );
  const labels =
    settled.target === null
      ? {}
      : obvious.length === 1
        ? { testLabels: obvious }
        : await askPlace('testLabels', { reference, batches: [batches] });
  return parseMonitorOptions({ ...sharedOptions(settled), reference, batches, ...every, ...labels });
}
