// Which files a click means.
import * as vscode from 'vscode';
import { isPartName, isTableName } from '../../core/formats/file-names';
import { parseOptions } from '../../core/parse-options';
import type { Options } from '../../core/options';
import { InputError } from '../../core/runtime/errors';
import { findSibling } from '../../node/siblings';
import { fileNameOf, isTable, mapFiles } from '../file-roles';
import { beside, folderOf, isFolder, namesIn } from '../files';
import { fileInFront } from '../tabs';
import { pick } from './pick';
import { chooseTable } from './tables';

const TRAINING_ROWS = { title: 'Training rows', placeholder: 'Which file holds the training rows?' };

/** The Explorer passes the clicked file and the whole selection; the palette passes nothing. */
export async function filesMeant(
  clicked: vscode.Uri | undefined,
  selected: unknown,
): Promise<[file: string, other?: string]> {
  const inFront = fileInFront();
  const file = (clicked ?? (inFront && isTable(inFront.toString()) ? inFront : undefined))?.toString();
  if (file === undefined) {
    return [await chooseTable(TRAINING_ROWS)];
  }
  const others: string[] = [];
  for (const uri of (Array.isArray(selected) ? selected : []).map(String)) {
    if (uri !== file && (isTable(uri) || (await isFolder(uri)))) others.push(uri);
  }
  if (others.length > 1)
    throw new InputError('Select one file, or two: the training rows and the test rows.');
  if (others.length === 1) return [file, others[0]];
  return [isPartName(fileNameOf(file)) ? await partOrWhole(file) : ((await trainingFileIn(file)) ?? file)];
}

function partOrWhole(part: string): Promise<string> {
  const folder = folderOf(part).toString();
  return pick(
    { title: 'Training rows', placeholder: 'This file is named like one part of a table. Which rows?' },
    [
      { label: fileNameOf(folder), description: 'every part in the folder', icon: 'folder', value: folder },
      { label: fileNameOf(part), description: 'this part alone', icon: 'table', value: part },
    ],
  );
}

/** A folder that holds train.csv and test.csv means that pair, not one table in two parts. */
async function trainingFileIn(folder: string): Promise<string | undefined> {
  if (!(await isFolder(folder))) return undefined;
  const uri = vscode.Uri.parse(folder);
  const names = await namesIn(uri);
  const trains = names.filter((name) => findSibling(name, names)?.train === name);
  const tables = trains.some(isTableName) ? trains.filter(isTableName) : trains;
  const files = tables.map((name) => vscode.Uri.joinPath(uri, name).toString());
  if (files.length <= 1) return files.at(0);
  return pick(
    TRAINING_ROWS,
    files.map((value) => ({ label: fileNameOf(value), icon: 'table', value })),
  );
}

export async function siblingPair(file: string): Promise<Options | undefined> {
  const names = findSibling(fileNameOf(file), await namesIn(folderOf(file)));
  return names && mapFiles(parseOptions(names), (name) => beside(file, name));
}

/** The clicked file trains, unless the names say otherwise. */
export function orderedPair(clicked: string, other: string): Options {
  const isTest = findSibling(fileNameOf(clicked), [fileNameOf(other)])?.test === fileNameOf(clicked);
  return parseOptions(isTest ? { train: other, test: clicked } : { train: clicked, test: other });
}
