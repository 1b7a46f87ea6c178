import { isUtf8 } from 'node:buffer';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../core/runtime/errors';
import type { Options } from '../core/options';
import type { FileInput, RunFiles } from '../protocol';
import { fileNameOf, filesOf, isBinaryName } from './file-roles';
import { escapeLinks } from './plain-text';

export const folderOf = (uri: string): vscode.Uri => vscode.Uri.joinPath(vscode.Uri.parse(uri), '..');

export const beside = (file: string, name: string): string =>
  vscode.Uri.joinPath(folderOf(file), name).toString();

export const unsavedDocument = (file: string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.toString() === file);

export async function isFolder(file: string): Promise<boolean> {
  return vscode.workspace.fs.stat(vscode.Uri.parse(file)).then(
    ({ type }) => Boolean(type & vscode.FileType.Directory),
    () => false,
  );
}

/** Whether an editor can show the file's rows. */
export const hasText = async (file: string): Promise<boolean> =>
  !isBinaryName(file) && !(await isFolder(file));

export async function exists(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}

/** The names in a folder; none if it cannot be listed. */
export async function namesIn(folder: vscode.Uri): Promise<string[]> {
  const entries = await vscode.workspace.fs.readDirectory(folder).then(undefined, () => []);
  return entries.map(([name]) => name);
}

const misread = new WeakMap<vscode.TextDocument, Promise<boolean>>();

/** Whether the editor took another encoding for UTF-8, and so holds U+FFFD in place of the file's letters. */
async function isMisread(document: vscode.TextDocument): Promise<boolean> {
  if (!document.getText().includes('\uFFFD')) return false;
  const check = async (): Promise<boolean> => {
    if (isUtf8(await vscode.workspace.fs.readFile(document.uri))) return false;
    const message = `${fileNameOf(document.uri.toString())} is not UTF-8, but is open as if it were. Its unsaved edits are not analysed, and saving them would destroy its accented letters; undo them, and use Reopen with Encoding.`;
    void vscode.window.showWarningMessage(escapeLinks(message));
    return true;
  };
  const answer = misread.get(document) ?? check().catch(() => false);
  misread.set(document, answer);
  return answer;
}

/** What the user sees of a file: its unsaved text if it has any, else what is stored. */
export async function readInput(file: string): Promise<FileInput> {
  const name = fileNameOf(file);
  const document = unsavedDocument(file);
  if (document && !(await isMisread(document))) return { name, content: document.getText() };
  const uri = vscode.Uri.parse(file);
  try {
    const { type } = await vscode.workspace.fs.stat(uri);
    if (type & vscode.FileType.Directory && uri.scheme !== 'file') {
      throw new Error('a folder of parts must be on disk');
    }
    // workspace.fs cannot stream, so the worker reads what it can reach by itself.
    return uri.scheme === 'file'
      ? { path: uri.fsPath }
      : { name, content: await vscode.workspace.fs.readFile(uri) };
  } catch (error) {
    const isMissing = error instanceof vscode.FileSystemError && error.code === 'FileNotFound';
    throw new InputError(
      isMissing
        ? `The file ${vscode.workspace.asRelativePath(uri)} does not exist.`
        : `Cannot read ${name}: ${messageOf(error).replace(/\.$/, '')}.`,
    );
  }
}

export async function readFiles(options: Options): Promise<RunFiles> {
  const files: RunFiles = { train: await readInput(options.train) };
  for (const { role, uri } of filesOf(options)) files[role] ??= await readInput(uri);
  return files;
}
