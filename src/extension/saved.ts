// NAME.covshift.json names files by path, and the editor by URI.
import { existsSync, realpathSync } from 'node:fs';
import * as vscode from 'vscode';
import { tableStem } from '../core/formats/file-names';
import { InputError } from '../core/runtime/errors';
import type { Options } from '../core/options';
import { parseAnalysis, serializeAnalysis } from '../node/saved-analysis';
import { SAVED_MONITOR_SUFFIX } from '../node/saved-monitor';
import { answered, pick } from './choose/pick';
import type { Destinations } from './destination';
import { fileNameOf, mapFiles } from './file-roles';
import { exists } from './files';
import { announceFile } from './notify';

const SUFFIXES = { analysis: '.covshift.json', monitor: SAVED_MONITOR_SUFFIX };
type Kind = keyof typeof SUFFIXES;

const pathOf = (uri: vscode.Uri): string => (uri.scheme === 'file' ? uri.fsPath : uri.path);

export async function saveAnalysis(
  options: Options,
  destinations: Destinations,
  given?: vscode.Uri,
): Promise<void> {
  const suggestion = destinations.suggest(options, tableStem(fileNameOf(options.train)) + SUFFIXES.analysis);
  const config = given ?? (await chooseConfig(destinations, suggestion, 'analysis'));
  await destinations.refuseInput(config);
  const byPath = mapFiles(options, (file) => {
    const uri = vscode.Uri.parse(file);
    if (uri.scheme === config.scheme && uri.authority === config.authority) return pathOf(uri);
    throw new InputError(`Save the analysis on the same file system as ${fileNameOf(file)}.`);
  });
  await vscode.workspace.fs.writeFile(config, Buffer.from(serializeAnalysis(byPath, pathOf(config))));
  announceFile(`Saved ${vscode.workspace.asRelativePath(config)}.`, () =>
    vscode.window.showTextDocument(config),
  );
}

/** Only a name with the suffix can be opened again, so one without it is completed. */
export async function chooseConfig(
  destinations: Destinations,
  suggestion: vscode.Uri,
  kind: Kind,
): Promise<vscode.Uri> {
  const chosen = await destinations.ask(`Save ${kind}`, suggestion);
  const completed = chosen.with({
    path: chosen.path.replace(/(\.covshift(-monitor)?)?(\.json)?$/i, SUFFIXES[kind]),
  });
  // The dialog asked about replacing a file only under the name that was typed.
  return completed.path !== chosen.path && (await exists(completed))
    ? chooseConfig(destinations, completed, kind)
    : completed;
}

/** Where letter case is ignored, a path may be typed in another case than the editor knows the file by. */
function inStoredCase(path: string): string {
  const real = existsSync(path) ? realpathSync.native(path) : path;
  return real.toLowerCase() === path.toLowerCase() ? real : path;
}

export async function readSavedAnalysis(given?: vscode.Uri): Promise<Options> {
  const config = given ?? (await chooseSaved('analysis'));
  const document = await vscode.workspace.openTextDocument(config).then(undefined, () => {
    throw new InputError(`Cannot read ${vscode.workspace.asRelativePath(config)}.`);
  });
  return mapFiles(parseAnalysis(document.getText(), pathOf(config)), (path) => {
    if (config.scheme === 'file') return vscode.Uri.file(inStoredCase(path)).toString();
    // On Windows, resolving a virtual path gives it a drive.
    return config.with({ path: vscode.Uri.file(path).path.replace(/^\/\w:/, '') }).toString();
  });
}

export async function chooseSaved(kind: Kind): Promise<vscode.Uri> {
  const title = `Open saved ${kind}`;
  const found = await vscode.workspace.findFiles(`**/*${SUFFIXES[kind]}`, '**/node_modules/**');
  const choices = found.map((value) => ({
    label: vscode.workspace.asRelativePath(value),
    icon: 'graph',
    value,
  }));
  const browse = { label: 'Browse…', icon: 'folder-opened', value: null };
  const chosen =
    found.length > 0 ? await pick({ title, placeholder: `Which ${kind}?` }, [...choices, browse]) : null;
  return chosen ?? answered(await vscode.window.showOpenDialog({ title, filters: { JSON: ['json'] } }))[0];
}
