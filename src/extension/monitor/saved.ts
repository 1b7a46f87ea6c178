// NAME.covshift-monitor.json, and a monitor's exports.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { isTableName, tableStem } from '../../core/formats/file-names';
import type { MonitorOptions } from '../../core/monitor/options';
import { InputError } from '../../core/runtime/errors';
import type { MonitorExport, MonitorState } from '../../monitor-protocol';
import { MONITOR_FILES, monitorChunks } from '../../node/monitor-exports';
import { monitorPaths, parseMonitor, SAVED_MONITOR_SUFFIX, serializeMonitor } from '../../node/saved-monitor';
import { writeWhole } from '../../node/write-whole';
import type { Destinations } from '../destination';
import { announceExport } from '../exports';
import { announceFile } from '../notify';
import { chooseConfig, chooseSaved } from '../saved';
import { pathOf, uriText } from './paths';

const suggestion = ({ reference }: MonitorOptions, name: string, destinations: Destinations): vscode.Uri =>
  destinations.suggest({ train: uriText(reference) }, name);

export async function saveMonitor(options: MonitorOptions, destinations: Destinations): Promise<void> {
  const name = tableStem(basename(options.batches.at(0) ?? options.reference)) + SAVED_MONITOR_SUFFIX;
  const config = await chooseConfig(destinations, suggestion(options, name, destinations), 'monitor');
  const path = pathOf(config);
  await writeWhole([{ path, chunks: [serializeMonitor(options, path)] }]);
  announceFile(`Saved ${vscode.workspace.asRelativePath(config)}.`, () =>
    vscode.window.showTextDocument(config),
  );
}

export async function readSavedMonitor(given?: vscode.Uri): Promise<MonitorOptions> {
  const config = given ?? (await chooseSaved('monitor'));
  const document = await vscode.workspace.openTextDocument(config).then(undefined, () => {
    throw new InputError(`Cannot read ${vscode.workspace.asRelativePath(config)}.`);
  });
  return parseMonitor(document.getText(), pathOf(config));
}

export async function exportMonitor(
  { options, report, status, outOfDate }: MonitorState,
  kind: MonitorExport,
  destinations: Destinations,
): Promise<void> {
  if (!report || status !== 'done' || outOfDate)
    throw new InputError('The monitor is not up to date; let it run to its end first.');
  const destination = await destinations.ask(
    'Export',
    suggestion(options, MONITOR_FILES[kind], destinations),
  );
  await destinations.refuseInput(destination);
  // Only a table could be taken for a batch, so the others may lie in a watched folder.
  const inputs = isTableName(destination.path) ? monitorPaths(options) : [];
  await writeWhole([{ path: pathOf(destination), chunks: monitorChunks(report, kind) }], inputs);
  announceExport(destination, kind === 'html');
}
