// From a click on a file to the options of an analysis, asking only what is not obvious.
import * as vscode from 'vscode';
import { InputError } from '../../core/runtime/errors';
import { parseOptions } from '../../core/parse-options';
import { type Options, predictionsOf } from '../../core/options';
import { findLabelsName } from '../../node/siblings';
import type { PanelState } from '../../protocol';
import { fileNameOf, filesOf, sameRows } from '../file-roles';
import { beside, exists, folderOf, namesIn } from '../files';
import { readHeaders, readSheetNames } from '../headers';
import {
  asPrediction,
  changedOptions,
  ignoring,
  including,
  type OptionsChange,
  withoutLostColumns,
} from '../option-changes';
import { distinctionsOf, titleOf } from '../titles';
import { findColumn, type Heads, targetChoices, trainingOnly } from './column-choices';
import { orderedPair, siblingPair } from './files';
import { type Choice, pick } from './pick';
import { columnsNamedBy, undecidedPrediction } from './prediction-choices';
import { chooseSheets } from './sheets';
import { chooseSplit } from './split';
import { chooseTable } from './tables';

/**
 * `known` holds earlier analyses, newest first, and `other` is the second file, where two were selected. The
 * click and the names decide the rows; an earlier analysis of just those rows then lends its choices.
 */
export async function setUpAnalysis(known: Options[], file: string, other?: string): Promise<Options> {
  const earlier: Options[] = [];
  for (const options of known.filter(({ train, test }) => train === file || test === file)) {
    if (!earlier.some((newer) => sameRows(newer, options)) && (await filesExist(options)))
      earlier.push(options);
  }
  const rows = other === undefined ? await rowsFor(file, earlier) : orderedPair(file, other);
  return settleColumns(earlier.find((options) => sameRows(options, rows)) ?? (await withLabelsFound(rows)));
}

/** Asks unless the file has a sibling and has been analysed with no other. */
async function rowsFor(file: string, earlier: Options[]): Promise<Options> {
  const pair = await siblingPair(file);
  const isPair = ({ train, test }: Options): boolean =>
    pair !== undefined && [train, test].every((uri) => uri === pair.train || uri === pair.test);
  const others = earlier.filter((options) => !isPair(options));
  if (pair && others.length === 0) return pair;
  const offers = [
    ...(pair ? [pair] : []),
    ...others.toSorted((a, b) => Number(b.train === file) - Number(a.train === file)),
  ];
  const distinctions = distinctionsOf(offers);
  const choices = offers.map((options, index) => ({
    label: titleOf({ options, distinction: distinctions[index] }),
    description: options === pair ? 'by their names' : 'as before',
    icon: options === pair ? 'files' : 'history',
    value: options,
  }));
  return askTestRows(parseOptions({ train: file }), choices);
}

/** A target that was obvious from the old test rows stays the target. */
export async function changeTestRows({ options, report }: PanelState): Promise<Options> {
  const target = report?.data.target ?? options.target;
  return settleColumns(await askTestRows({ ...options, target }));
}

export async function changeLabels({ options }: PanelState): Promise<Options> {
  const none = {
    label: 'None',
    description: 'the target is in the training file',
    icon: 'circle-slash',
    value: undefined,
  };
  const question = { title: 'Labels file', placeholder: 'Which file holds the target of the training rows?' };
  const labels = await chooseTable(question, options.train, [none]);
  return settleColumns(changedOptions(options, { labels }, ['target']));
}

export async function changeTestLabels({ options }: PanelState): Promise<OptionsChange> {
  const none = { label: 'None', icon: 'circle-slash', value: undefined };
  const question = {
    title: 'Test labels file',
    placeholder: 'Which file holds labels for some or all test rows?',
  };
  return { testLabels: await chooseTable(question, options.train, [none]) };
}

export async function readHeads(options: Options): Promise<Heads> {
  const train = await readHeaders(options, 'train');
  return {
    train,
    test: options.test === undefined ? train : await readHeaders(options, 'test'),
    labels: options.labels === undefined ? [] : await readHeaders(options, 'labels'),
  };
}

export function askTarget(heads: Heads, current?: string | null): Promise<string | null> {
  const choices = targetChoices(heads).map((choice) => ({ ...choice, current: choice.value === current }));
  return pick({ title: 'Target', placeholder: 'Which column do you predict?' }, choices);
}

async function withSheets(options: Options): Promise<Options> {
  return changedOptions(options, await chooseSheets(options));
}

async function filesExist(options: Options): Promise<boolean> {
  const found = await Promise.all(filesOf(options).map(({ uri }) => exists(vscode.Uri.parse(uri))));
  return found.every(Boolean);
}

async function askTestRows(options: Options, offers: Choice<Options>[] = []): Promise<Options> {
  // A file that cannot be read is reported before anything is asked about it.
  if (options.test === undefined && options.split === undefined && offers.length === 0)
    await readHeaders(options, 'train');
  const question = {
    title: `Test rows for ${fileNameOf(options.train)}`,
    placeholder: 'Where are the rows to predict?',
  };
  const split = {
    label: 'Split this file…',
    description: 'by a value, a date or the last rows',
    icon: 'split-vertical',
    value: null,
  };
  const sheet = { label: 'Another sheet of this workbook…', icon: 'table', value: options.train };
  const own = (await readSheetNames(options.train)).length > 1 ? [sheet, split] : [split];
  const test = await chooseTable<Options | string | null>(question, options.train, [...offers, ...own]);
  if (test === null) {
    const whole = await withSheets(
      changedOptions(options, {}, ['test', 'testFormat', 'testSheet', 'testLabels']),
    );
    return changedOptions(whole, { split: await chooseSplit(whole) });
  }
  if (typeof test !== 'string') return test;
  return test === options.test
    ? options
    : changedOptions(options, { test }, ['split', 'testFormat', 'testSheet', 'testLabels']);
}

export async function withLabelsFound(options: Options): Promise<Options> {
  const name = findLabelsName(fileNameOf(options.train), await namesIn(folderOf(options.train)));
  return name === undefined ? options : { ...options, labels: beside(options.train, name) };
}

export async function settleColumns(rows: Options): Promise<Options> {
  const chosen = await withSheets(rows);
  const heads = await readHeads(chosen).catch((error: unknown) => {
    if (error instanceof InputError) return null;
    throw error;
  });
  // The run will meet the same fault, and its panel can override the format and follow the repair.
  if (!heads) return chosen;
  const all = [...heads.train, ...heads.test, ...heads.labels];
  let options = withoutLostColumns(chosen, (name) => Boolean(findColumn(all, name)));
  if (options.target === undefined && trainingOnly(heads).length !== 1) {
    options = changedOptions(options, { target: await askTarget(heads) });
  }
  for (let name; (name = undecidedPrediction(options, heads));) {
    options = changedOptions(
      options,
      await askAboutPrediction(options, name, columnsNamedBy(name, heads.train)),
    );
  }
  return options;
}

function askAboutPrediction(options: Options, name: string, columns: string[]): Promise<OptionsChange> {
  const judge = {
    label: "My model's predictions",
    detail: 'Forecast the error of that model. It must not have been fitted on these training rows.',
    icon: 'beaker',
    value: { prediction: asPrediction([name, ...predictionsOf(options)]) },
  };
  const choices: Choice<OptionsChange>[] = [
    judge,
    { label: 'Leave it out', icon: 'circle-slash', value: ignoring(options, columns) },
    { label: 'An ordinary input', icon: 'symbol-number', value: including(options, columns) },
  ];
  return pick(
    {
      title: `The ${columns.length > 1 ? 'columns' : 'column'} "${name}"`,
      placeholder: 'It is named like a prediction. What is it?',
    },
    choices,
  );
}
