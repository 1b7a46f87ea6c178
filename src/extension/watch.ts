import * as vscode from 'vscode';
import { filesOf, mapFiles, roleOf, sameFiles } from './file-roles';
import { folderOf } from './files';
import type { Session } from './session';
import { setting } from './settings';

/** Runs the analysis again as its files are edited, written or renamed, until it closes. */
export function followFiles(session: Session): void {
  let watched = session.options;
  let watchers = watchFolders(session);
  const edits = followEdits(session);
  const renames = vscode.workspace.onDidRenameFiles((event) => followRenames(session, event));
  session.on('state', () => {
    if (sameFiles(watched, session.options)) return;
    watched = session.options;
    watchers.dispose();
    watchers = watchFolders(session);
  });
  session.on('close', () => void vscode.Disposable.from(watchers, edits, renames).dispose());
}

const reads = (session: Session, uri: vscode.Uri): boolean =>
  roleOf(session.options, uri.toString()) !== undefined;

/** A relative pattern reaches outside the workspace; `*` spares escaping the glob characters in a name. */
function watchFolders(session: Session): vscode.Disposable {
  const folders = new Set(filesOf(session.options).map(({ uri }) => folderOf(uri).toString()));
  const onChange = (uri: vscode.Uri): void => {
    if (reads(session, uri) && setting('rerun') !== 'manual') session.runSoon();
  };
  const parts = [...folders].flatMap((folder) => {
    const pattern = new vscode.RelativePattern(vscode.Uri.parse(folder), '*');
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    return [
      watcher,
      watcher.onDidChange(onChange),
      watcher.onDidCreate(onChange),
      watcher.onDidDelete(onChange),
    ];
  });
  return vscode.Disposable.from(...parts);
}

function followEdits(session: Session): vscode.Disposable {
  const { textDocuments, onDidChangeTextDocument, onDidCloseTextDocument } = vscode.workspace;
  const unsaved = new Set(textDocuments.filter(({ isDirty }) => isDirty));
  return vscode.Disposable.from(
    onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!reads(session, document.uri)) return;
      if (document.isDirty) unsaved.add(document);
      else unsaved.delete(document);
      if (contentChanges.length > 0 && setting('rerun') === 'onEdit') session.runSoon();
    }),
    // Closing without saving brings back the text on disk, with no other event.
    onDidCloseTextDocument((document) => {
      if (unsaved.delete(document) && reads(session, document.uri) && setting('rerun') !== 'manual')
        session.runSoon();
    }),
  );
}

function followRenames(session: Session, { files }: vscode.FileRenameEvent): void {
  const moved = mapFiles(session.options, (uri) => {
    const move = files.find(({ oldUri }) => `${uri}/`.startsWith(`${oldUri.toString()}/`));
    return move ? move.newUri.toString() + uri.slice(move.oldUri.toString().length) : uri;
  });
  if (!sameFiles(moved, session.options)) session.run(moved);
}
