import * as vscode from 'vscode';
import type { PanelState } from '../protocol';
import { Analyses } from './analyses';
import { registerCommands } from './commands';
import { registerEditorFeatures } from './editor/features';
import { registerLabSerializer } from './lab/panel';
import { Memory } from './memory';
import { log } from './notify';
import { VIEW_TYPE } from './panel';
import { openStartSample } from './samples';

/** What other extensions can read: each open analysis, with the id that the commands take. */
interface Api {
  analyses(): (PanelState & { id: number })[];
}

export function activate(context: vscode.ExtensionContext): Api {
  const memory = new Memory(context.workspaceState);
  const analyses = new Analyses(context.extensionUri, memory);
  context.subscriptions.push(
    analyses,
    registerCommands({ context, analyses, memory }),
    registerEditorFeatures(analyses),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, analyses),
    registerLabSerializer(context),
    log(),
  );
  openStartSample(context);
  return { analyses: () => analyses.sessions.map(({ id, state }) => ({ id, ...state })) };
}
