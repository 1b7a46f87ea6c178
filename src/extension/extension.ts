import * as vscode from 'vscode';
import type { PanelState } from '../protocol';
import { Analyses } from './analyses';
import { registerCommands } from './commands';
import { Destinations } from './destination';
import { digestOf } from './digests';
import { registerEditorFeatures } from './editor/features';
import { Labels } from './entered-labels';
import { exists, readFiles } from './files';
import { restoreLab } from './lab/panel';
import { LabelStore } from './label-store';
import { withoutIdleChoices } from './lost-columns';
import { Memory } from './memory';
import { registerAlerts } from './monitor/alerts';
import { Monitors } from './monitor/monitors';
import { MONITOR_VIEW_TYPE } from './monitor/panel';
import { monitorHandler } from './monitor/requests';
import { log, reportingErrors } from './notify';
import { VIEW_TYPE } from './panel';
import { handlePanelRequest } from './panel-requests';
import { openStartSample, samplesFolder } from './samples';
import { Session } from './session';
import { threadCount } from './settings';
import { stampFiles } from './stamps';
import { restorePanels } from './webview-host';
import { WorkerClient } from './worker-client';

/** What other extensions can read: each open analysis, with the id that the commands take. */
interface Api {
  analyses(): (PanelState & { id: number })[];
}

export function activate(context: vscode.ExtensionContext): Api {
  const { extensionUri, workspaceState } = context;
  const memory = new Memory(workspaceState);
  const store = new LabelStore(vscode.Uri.joinPath(context.globalStorageUri, 'labels').fsPath);
  void reportingErrors(() => store.takeOver(workspaceState));
  const labels = new Labels(store, { digestOf, exists: (file) => exists(vscode.Uri.parse(file)) });
  const analyses = new Analyses(extensionUri, memory, handlePanelRequest, (options) => {
    const worker = new WorkerClient(threadCount());
    return new Session(options, { worker, readFiles, stampFiles, withoutIdleChoices, labels, log: log() });
  });
  const destinations = new Destinations(analyses, samplesFolder(context));
  const monitors = new Monitors(extensionUri, workspaceState, monitorHandler(analyses, destinations));
  context.subscriptions.push(
    analyses,
    monitors,
    registerCommands({ context, analyses, monitors, memory, labels, destinations }),
    registerEditorFeatures(analyses),
    restorePanels(VIEW_TYPE, (view, state) => analyses.restore(view, state)),
    registerAlerts(monitors),
    restorePanels(MONITOR_VIEW_TYPE, (view, state) => monitors.restore(view, state)),
    restoreLab(extensionUri),
    log(),
  );
  openStartSample(context);
  return { analyses: () => analyses.sessions.map(({ id, state }) => ({ id, ...state })) };
}
