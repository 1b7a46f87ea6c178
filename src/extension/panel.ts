import * as vscode from 'vscode';
import type { Options } from '../core/options';
import type { FromPanel, ToPanel } from '../protocol';
import { changeTestRows, swapFiles } from './choose/setup';
import { openCell, openPlace } from './editor/reveal';
import { exportAnalysis } from './exports';
import type { Memory } from './memory';
import { reportingErrors } from './notify';
import { changedOptions } from './option-changes';
import { saveAnalysis } from './saved';
import type { Session } from './session';
import { webviewHtml } from './webview-html';

export const VIEW_TYPE = 'covshift.analysis';

/** Carries messages between one analysis and its webview. */
export class AnalysisPanel {
  /** A hidden webview is destroyed, and says "ready" again when it is shown. */
  private listening = false;
  private columnToReveal?: string;
  /** The options that the page has stored for a reload. */
  private seen?: Options;

  constructor(
    readonly view: vscode.WebviewPanel,
    private readonly session: Session,
    extensionUri: vscode.Uri,
    private readonly memory: Memory,
  ) {
    const { webview } = view;
    view.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    webview.options = {
      enableScripts: true,
      localResourceRoots: [vscode.Uri.joinPath(extensionUri, 'dist')],
    };
    webview.html = webviewHtml(webview, extensionUri, 'panel', session.title);
    webview.onDidReceiveMessage((message: FromPanel) => reportingErrors(() => this.receive(message)));
    view.onDidChangeViewState(() => (this.listening &&= view.visible));
    view.onDidDispose(() => (this.listening = false));
    session.on('state', () => this.sendState());
    session.on('progress', () => {
      const { runId, progress } = session.state;
      if (progress) this.send({ type: 'progress', runId, progress });
    });
  }

  reveal(column?: string): void {
    this.columnToReveal = column;
    this.view.reveal();
    this.sendReveal();
  }

  private send(message: ToPanel): void {
    if (this.listening) void this.view.webview.postMessage(message);
  }

  private sendState(): void {
    const { state } = this.session;
    this.send({ type: 'state', state });
    if (this.seen === state.options) return;
    if (this.listening) this.seen = state.options;
    if (this.seen) this.memory.noteUnseen(this.seen, state.options);
  }

  private sendReveal(): void {
    if (!this.listening || this.columnToReveal === undefined) return;
    this.send({ type: 'revealColumn', column: this.columnToReveal });
    this.columnToReveal = undefined;
  }

  private async receive(message: FromPanel): Promise<void> {
    const { session } = this;
    switch (message.type) {
      case 'ready':
        this.listening = true;
        this.sendState();
        this.sendReveal();
        return;
      case 'changeOptions':
        session.run(changedOptions(session.options, message.options, message.unset));
        return;
      case 'swap':
        session.run(await swapFiles(session.state));
        return;
      case 'chooseTestRows':
        session.run(await changeTestRows(session.state));
        return;
      case 'cancel':
        session.cancel();
        return;
      case 'rerun':
        session.run();
        return;
      case 'openCell':
        return openCell(session, message.address, this.view.viewColumn);
      case 'openPlace':
        return openPlace(session.options, message.place, this.view.viewColumn);
      case 'export':
        return exportAnalysis(session, message.kind);
      case 'save':
        return saveAnalysis(session.options);
    }
  }
}
