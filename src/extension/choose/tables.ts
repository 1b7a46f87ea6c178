import * as vscode from 'vscode';
import { fileNameOf, isTableName } from '../file-roles';
import { folderOf, namesIn } from '../files';
import { answered, type Choice, pick, type Question } from './pick';

const MOST_TABLES = 500;
const BROWSE = Symbol('browse');

/** Asks for a CSV. Gives its URI, or the value of one of the `first` choices. */
export async function chooseTable<Other = never>(
  question: Question,
  beside?: string,
  first: Choice<Other>[] = [],
): Promise<string | Other> {
  const browse: Choice<typeof BROWSE> = { label: 'Browse…', icon: 'folder-opened', value: BROWSE };
  const choices = tablesNear(beside).then((tables) => [...first, ...tables.map(tableChoice), browse]);
  const choice = await pick<string | Other | typeof BROWSE>(question, choices);
  if (choice !== BROWSE) return choice;
  const defaultUri = beside === undefined ? undefined : folderOf(beside);
  const filters = { Tables: ['csv', 'tsv', 'CSV', 'TSV'], 'All files': ['*'] };
  return answered(
    await vscode.window.showOpenDialog({ title: question.title, defaultUri, filters }),
  )[0].toString();
}

/** The file's neighbours, which may lie outside the workspace, then the workspace's tables. */
async function tablesNear(file?: string): Promise<string[]> {
  const folder = file === undefined ? undefined : folderOf(file);
  const [neighbours, inWorkspace] = await Promise.all([
    folder
      ? namesIn(folder).then((names) =>
          names.filter(isTableName).map((name) => vscode.Uri.joinPath(folder, name)),
        )
      : [],
    vscode.workspace.findFiles('**/*.[cCtT][sS][vV]', '**/{node_modules,site-packages,.*}/**', MOST_TABLES),
  ]);
  const sorted = [neighbours, inWorkspace].flatMap((uris) => uris.map(String).sort());
  return [...new Set(sorted)].filter((uri) => uri !== file);
}

function tableChoice(uri: string): Choice<string> {
  const label = fileNameOf(uri);
  const description = vscode.workspace.asRelativePath(vscode.Uri.parse(uri)).slice(0, -label.length - 1);
  return { label, description, icon: 'table', value: uri };
}
