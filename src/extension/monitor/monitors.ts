import * as vscode from 'vscode';
import { type MonitorOptions, parseMonitorOptions } from '../../core/monitor/options';
import { InputError } from '../../core/runtime/errors';
import { pick } from '../choose/pick';
import { reportingErrors } from '../notify';
import { onDidChangeTabs, tabsOf } from '../tabs';
import { MONITOR_VIEW_TYPE, type MonitorHandler, MonitorPanel } from './panel';
import { titleOf } from './paths';
import { MonitorSession } from './session';

const OPEN_MONITORS = 'openMonitors';

const sameOptions = (a: MonitorOptions, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Every open monitor. One lives exactly as long as its tab, and goes on watching while that is hidden. */
export class Monitors {
  /** A tab that was restored in the background has no panel until it is shown. */
  private readonly panels = new Map<MonitorSession, MonitorPanel | undefined>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly watcher = onDidChangeTabs(() => this.closeTabless());

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly store: vscode.Memento,
    private readonly handle: MonitorHandler,
  ) {
    for (const stored of store.get<unknown[]>(OPEN_MONITORS, [])) {
      void reportingErrors(() => {
        const options = parseMonitorOptions(stored);
        if (this.spareTabs(titleOf(options)) > 0) this.start(options);
      });
    }
    this.announce();
  }

  get sessions(): MonitorSession[] {
    return [...this.panels.keys()];
  }

  isVisible(session: MonitorSession): boolean {
    return this.panels.get(session)?.view.visible ?? false;
  }

  /** The one in front, else the only one, else the user's choice. */
  async meant(): Promise<MonitorSession> {
    const { sessions } = this;
    if (sessions.length === 0)
      throw new InputError(
        'No monitor is open: right-click a folder of batches and choose "Monitor covariate shift".',
      );
    const inFront = sessions.find((session) => this.panels.get(session)?.view.active);
    if (inFront ?? sessions.length === 1) return inFront ?? sessions[0];
    const choices = sessions.map((value) => ({
      label: value.title,
      description: value.state.report?.verdict.headline.replaceAll('`', ''),
      value,
    }));
    return pick({ title: 'Monitor', placeholder: 'Which monitor?' }, choices);
  }

  open(options: MonitorOptions): void {
    this.show(this.sessions.find(({ state }) => sameOptions(state.options, options)) ?? this.start(options));
  }

  show(session: MonitorSession): void {
    if (!this.panels.has(session)) return;
    const panel = this.panels.get(session);
    panel?.view.reveal();
    if (panel) return;
    // No API shows a restored tab, so a new panel takes its place.
    const restored =
      this.spareTabs(session.title) >= 0 ? tabsOf(MONITOR_VIEW_TYPE, session.title).at(0) : undefined;
    const column = restored?.group.viewColumn ?? vscode.ViewColumn.Active;
    this.attach(
      session,
      vscode.window.createWebviewPanel(MONITOR_VIEW_TYPE, session.title, column, { enableFindWidget: true }),
    );
    if (restored) void vscode.window.tabGroups.close(restored, true);
  }

  /** Takes over a restored panel. `state` is what its page stored. */
  restore(view: vscode.WebviewPanel, state: unknown): void {
    const stored = (state as { options?: unknown } | undefined)?.options;
    const unshown = this.sessions.filter((one) => !this.panels.get(one) && one.title === view.title);
    const session = unshown.find((one) => sameOptions(one.state.options, stored)) ?? unshown.at(0);
    this.attach(session ?? this.start(parseMonitorOptions(stored)), view);
  }

  /** For the window's closing, after which the tabs come back. */
  dispose(): void {
    const { sessions } = this;
    this.panels.clear();
    for (const session of sessions) void session.close();
    vscode.Disposable.from(this.changed, this.watcher).dispose();
  }

  /** The tabs of that title, less the monitors that have it. */
  private spareTabs(title: string): number {
    return (
      tabsOf(MONITOR_VIEW_TYPE, title).length - this.sessions.filter((one) => one.title === title).length
    );
  }

  private start(options: MonitorOptions): MonitorSession {
    const session = new MonitorSession(options);
    this.panels.set(session, undefined);
    session.onDidChange((what) => what === 'state' && this.announce());
    return session;
  }

  private attach(session: MonitorSession, view: vscode.WebviewPanel): void {
    this.panels.set(
      session,
      new MonitorPanel(view, this.extensionUri, session, this.handle, () => this.close(session)),
    );
    this.announce();
  }

  private close(session: MonitorSession): void {
    if (!this.panels.delete(session)) return;
    void session.close();
    this.announce();
  }

  /** A tab that is closed without having been shown tells no panel. */
  private closeTabless(): void {
    for (const [session, panel] of this.panels)
      if (!panel && this.spareTabs(session.title) < 0) this.close(session);
  }

  private announce(): void {
    void this.store.update(
      OPEN_MONITORS,
      this.sessions.map(({ state }) => state.options),
    );
    void vscode.commands.executeCommand('setContext', 'covshift.hasMonitor', this.panels.size > 0);
    this.changed.fire();
  }
}
