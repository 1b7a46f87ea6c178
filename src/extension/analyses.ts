import * as vscode from 'vscode';
import type { Options } from '../core/options';
import type { ToPanel } from '../protocol';
import { roleOf } from './file-roles';
import type { Memory } from './memory';
import { sameOptions } from './option-changes';
import { AnalysisPanel, type PanelHandler, VIEW_TYPE } from './panel';
import { showProgressWhenHidden } from './progress';
import type { Session } from './session';
import { analysisTabs, fileInFront, onDidChangeTabs } from './tabs';
import { distinctionsOf } from './titles';
import { followFiles } from './watch';

interface Tab {
  label: string;
  /** Absent for a tab that was restored in the background and has not been shown since. */
  panel?: AnalysisPanel;
}

/** Every open analysis. One lives exactly as long as its tab. */
export class Analyses {
  private readonly tabs = new Map<Session, Tab>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** An analysis opened, closed, or has a new report or status. */
  readonly onDidChange = this.changed.event;
  private readonly watcher = onDidChangeTabs(() => this.closeTabless());

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly memory: Memory,
    private readonly handle: PanelHandler,
    private readonly newSession: (options: Options) => Session,
  ) {
    for (const { label, options } of memory.openTabs) {
      if (this.unshown(label).length < analysisTabs(label).length) this.start(options, label);
    }
    this.announce();
  }

  get sessions(): Session[] {
    return [...this.tabs.keys()];
  }

  /** The analysis whose panel is in front, else those that read the file in front. */
  get inFront(): Session[] {
    const file = fileInFront();
    const shown = [...this.tabs].filter(([, { label, panel }]) =>
      panel ? panel.view.active : analysisTabs(label).some((tab) => tab.isActive && tab.group.isActive),
    );
    return shown.length === 0 && file ? this.reading(file) : shown.map(([session]) => session);
  }

  reading(uri: vscode.Uri): Session[] {
    return this.sessions.filter(({ options }) => roleOf(options, uri.toString()));
  }

  /** Shows the analysis that has these options, opening it if need be. */
  open(options: Options, message?: ToPanel): Session {
    const twin = this.sessions.find((session) => sameOptions(session.options, options));
    twin?.run(options);
    const session = twin ?? this.start(options, '');
    this.show(session, message);
    return session;
  }

  show(session: Session, message?: ToPanel): void {
    const tab = this.tabs.get(session);
    if (!tab) return;
    if (!tab.panel) {
      // No API shows a restored tab, so a new panel takes its place.
      const restored = analysisTabs(tab.label).at(0);
      const editing = roleOf(session.options, fileInFront()?.toString() ?? '');
      const column = restored?.group.viewColumn ?? vscode.ViewColumn[editing ? 'Beside' : 'Active'];
      const view = vscode.window.createWebviewPanel(VIEW_TYPE, session.title, column, {
        enableFindWidget: true,
      });
      this.attach(session, view);
      if (restored) void vscode.window.tabGroups.close(restored, true);
    }
    this.tabs.get(session)?.panel?.reveal(message);
  }

  /** Takes over a restored panel. `state` is what its page stored, which may be older than our own record. */
  restore(view: vscode.WebviewPanel, state: unknown): void {
    const session =
      this.unshown(view.title).at(0) ?? this.start(this.memory.optionsOfPage(state), view.title);
    this.attach(session, view);
  }

  /** For the window's closing, after which the tabs come back. */
  dispose(): void {
    const { sessions } = this;
    this.tabs.clear();
    for (const session of sessions) session.close();
    vscode.Disposable.from(this.changed, this.watcher).dispose();
  }

  private unshown(label: string): Session[] {
    return [...this.tabs].filter(([, tab]) => !tab.panel && tab.label === label).map(([session]) => session);
  }

  private start(options: Options, label: string): Session {
    const session = this.newSession(options);
    this.tabs.set(session, { label });
    session.on('close', () => this.tabs.delete(session) && this.announce());
    session.on('state', () => {
      if (!this.tabs.has(session)) return;
      if (session.state.status === 'done') this.memory.remember(session.options);
      this.announce();
    });
    followFiles(session);
    showProgressWhenHidden(session, () => !this.tabs.get(session)?.panel?.view.visible);
    session.run();
    return session;
  }

  private attach(session: Session, view: vscode.WebviewPanel): void {
    const panel = new AnalysisPanel(view, this.extensionUri, session, this.handle);
    this.tabs.set(session, { label: view.title, panel });
    this.announce();
  }

  /** A tab that is closed without having been shown tells no panel. */
  private closeTabless(): void {
    for (const [session, { label, panel }] of this.tabs) {
      if (!panel && analysisTabs(label).length < this.unshown(label).length) session.close();
    }
  }

  private announce(): void {
    const distinctions = distinctionsOf(
      this.sessions.map(({ options }) => options),
      [...this.tabs.values()].map(({ label, panel }) => (panel ? undefined : label)),
    );
    [...this.tabs].forEach(([session, tab], index) => {
      session.distinguish(distinctions[index]);
      if (tab.panel) tab.label = tab.panel.view.title = session.title;
    });
    this.memory.noteOpenTabs([...this.tabs].map(([{ options }, { label }]) => ({ label, options })));
    void vscode.commands.executeCommand('setContext', 'covshift.hasAnalysis', this.tabs.size > 0);
    this.changed.fire();
  }
}
