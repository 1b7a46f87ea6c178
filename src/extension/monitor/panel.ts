import type * as vscode from 'vscode';
import type { FromMonitor, ToMonitor } from '../../monitor-protocol';
import { WebviewHost } from '../webview-host';
import type { MonitorSession } from './session';

export const MONITOR_VIEW_TYPE = 'covshift.monitor';

export type MonitorHandler = (
  request: Exclude<FromMonitor, { type: 'ready' }>,
  session: MonitorSession,
) => Promise<void>;

/** Keeps one webview up to date with its monitor. */
export class MonitorPanel extends WebviewHost<ToMonitor, FromMonitor> {
  constructor(
    view: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    private readonly session: MonitorSession,
    private readonly handle: MonitorHandler,
    private readonly close: () => void,
  ) {
    super(view, extensionUri, 'monitor');
    session.onDidChange((type) => {
      const { state, title } = session;
      if (view.title !== title) view.title = title;
      this.send(type === 'state' ? { type, state } : { type, progress: state.progress });
    });
  }

  protected onClosed(): void {
    this.close();
  }

  protected async receive(message: FromMonitor): Promise<void> {
    if (message.type === 'ready') this.send({ type: 'state', state: this.session.state });
    else await this.handle(message, this.session);
  }
}
