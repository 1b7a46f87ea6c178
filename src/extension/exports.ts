import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as vscode from 'vscode';
import { EXPORT_FILES } from '../node/exports';
import type { ExportKind } from '../protocol';
import type { Destinations } from './destination';
import { announceFile } from './notify';
import type { Session } from './session';

export const EXPORT_COMMANDS: { [Kind in ExportKind]: `covshift.export${Capitalize<Kind>}` } = {
  html: 'covshift.exportHtml',
  report: 'covshift.exportReport',
  predictions: 'covshift.exportPredictions',
  weights: 'covshift.exportWeights',
  model: 'covshift.exportModel',
  toLabel: 'covshift.exportToLabel',
};

/** With a destination given, it asks nothing. */
export async function exportAnalysis(
  session: Session,
  kind: ExportKind,
  destinations: Destinations,
  given?: vscode.Uri,
): Promise<void> {
  await withStatus('Waiting for the analysis', session.upToDate());
  await session.ask({ type: 'checkExport', kind });
  const destination =
    given ?? (await destinations.ask('Export', destinations.suggest(session.options, EXPORT_FILES[kind])));
  await destinations.refuseInput(destination);
  await withStatus('Exporting', write(session, kind, destination));
  announceExport(destination, kind === 'html');
}

export function announceExport(destination: vscode.Uri, isPage: boolean): void {
  // A browser can reach the file only where the extension runs on the user's own machine.
  const inBrowser = isPage && destination.scheme === 'file' && !vscode.env.remoteName;
  announceFile(`Exported ${vscode.workspace.asRelativePath(destination)}.`, () =>
    inBrowser ? openInBrowser(destination) : vscode.commands.executeCommand('vscode.open', destination),
  );
}

async function write(session: Session, kind: ExportKind, destination: vscode.Uri): Promise<void> {
  // The files may have changed while the dialog was open.
  await session.upToDate();
  const path = destination.scheme === 'file' ? destination.fsPath : null;
  const bytes = await session.ask({ type: 'export', kind, path });
  if (bytes) await vscode.workspace.fs.writeFile(destination, bytes);
}

/** `openExternal` percent-encodes the path, and Windows does not decode letters outside ASCII. */
async function openInBrowser(file: vscode.Uri): Promise<void> {
  if (process.platform !== 'win32') {
    await vscode.env.openExternal(file);
    return;
  }
  // Explorer splits an unquoted path at its commas.
  const options = { windowsVerbatimArguments: true, detached: true, stdio: 'ignore' } as const;
  await once(spawn('explorer.exe', [`"${file.fsPath}"`], options), 'spawn');
}

function withStatus(title: string, work: Promise<void>): Thenable<void> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}
