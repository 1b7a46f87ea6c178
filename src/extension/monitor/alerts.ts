// A monitor's standing alerts outside its panel: under Problems, in the status bar, and as a notification.
import * as vscode from 'vscode';
import type { MonitorNote } from '../../core/monitor/report';
import type { MonitorState } from '../../monitor-protocol';
import { findColumn } from '../choose/column-choices';
import { DIAGNOSTIC_SOURCE } from '../editor/diagnostics';
import { toRange } from '../editor/ranges';
import { summaryOf } from '../editor/summary';
import { hasText } from '../files';
import { readHead } from '../headers';
import { escapeIcons, escapeLinks } from '../plain-text';
import { setting } from '../settings';
import type { Monitors } from './monitors';
import { uriText } from './paths';
import type { MonitorSession } from './session';

type Problem = [vscode.Uri, vscode.Diagnostic[]];

const LONGEST_TEXT = 60;
const LOST_LABELS: MonitorNote['code'][] = ['ambiguous-labels', 'unreadable-labels'];

/** An alert stands at the header of its first column, in the newest batch. */
async function problemsOf({ report, options }: MonitorState): Promise<Problem[]> {
  if (!report) return [];
  const file = report.batches.at(-1)?.file ?? options.reference;
  const isPlaced = report.alerts.length > 0 && (await hasText(uriText(file)));
  const head = isPlaced ? await readHead(uriText(file), options.testFormat).catch(() => null) : null;
  const problem = (
    path: string,
    message: string,
    code: string,
    severity: vscode.DiagnosticSeverity,
    column?: string,
  ): Problem => {
    const header = column === undefined ? undefined : findColumn(head?.columns ?? [], column)?.range;
    const diagnostic = new vscode.Diagnostic(
      header ? toRange(header) : new vscode.Range(0, 0, 0, 0),
      message,
      severity,
    );
    return [vscode.Uri.file(path), [Object.assign(diagnostic, { source: DIAGNOSTIC_SOURCE, code })]];
  };
  const { Error, Warning } = vscode.DiagnosticSeverity;
  return [
    ...report.alerts.map(({ message, kind, columns }) =>
      problem(file, message, `${kind}-alert`, Error, columns.at(0)),
    ),
    ...report.notes
      .filter(({ code }) => LOST_LABELS.includes(code))
      .map((note) => problem(note.file ?? file, note.message, note.code, Warning)),
  ];
}

function registerProblems(monitors: Monitors): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection(`${DIAGNOSTIC_SOURCE}-monitor`);
  let refreshes = 0;
  const refresh = async (): Promise<void> => {
    const own = ++refreshes;
    const sessions = setting('problems') === 'off' ? [] : monitors.sessions;
    const problems = await Promise.all(sessions.map(({ state }) => problemsOf(state)));
    if (own !== refreshes) return;
    collection.clear();
    collection.set(problems.flat());
  };
  return vscode.Disposable.from(
    collection,
    monitors.onDidChange(refresh),
    vscode.workspace.onDidChangeConfiguration(refresh),
  );
}

/** A monitor that has failed raises no alert, which is as bad as one. */
function urgencyOf({ state: { failure, report } }: MonitorSession): number {
  return failure ? 2 : ['ok', 'caution', 'alert'].indexOf(report?.verdict.level ?? 'ok');
}

/** Shown whatever is in front, since a monitor is there to be forgotten until it has news. */
function registerStatusBar(monitors: Monitors): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('monitor', vscode.StatusBarAlignment.Left);
  Object.assign(item, { name: 'Covariate Shift Monitor', command: 'covshift.showMonitor' });
  const refresh = (): void => {
    const sessions = monitors.sessions.sort((a, b) => urgencyOf(b) - urgencyOf(a));
    if (sessions.length === 0) {
      item.hide();
      return;
    }
    const { icon, text } = summaryOf(sessions[0].state);
    item.text = `$(${icon}) Monitor: ${escapeIcons(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text)}`;
    item.tooltip = escapeIcons(
      sessions.map(({ title, state }) => `${title}: ${summaryOf(state).text}`).join('\n'),
    );
    item.backgroundColor =
      urgencyOf(sessions[0]) === 2 ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    item.show();
  };
  refresh();
  return vscode.Disposable.from(item, monitors.onDidChange(refresh));
}

/** Once for each new alert, and only where the panel is out of sight. */
function registerNotifications(monitors: Monitors): vscode.Disposable {
  const told = new WeakMap<MonitorSession, string[]>();
  return monitors.onDidChange(() => {
    for (const session of monitors.sessions) {
      const { report } = session.state;
      if (!report) continue;
      const [before, now] = [told.get(session), report.alerts.map(({ kind, since }) => `${kind} ${since}`)];
      told.set(session, now);
      if (!before || now.every((alert) => before.includes(alert)) || monitors.isVisible(session)) continue;
      const message = escapeLinks(`${session.title}: ${summaryOf(session.state).text}.`);
      void vscode.window
        .showWarningMessage(message, 'Show')
        .then((button) => button && monitors.show(session));
    }
  });
}

export const registerAlerts = (monitors: Monitors): vscode.Disposable =>
  vscode.Disposable.from(
    registerProblems(monitors),
    registerStatusBar(monitors),
    registerNotifications(monitors),
  );
