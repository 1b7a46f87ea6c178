import * as vscode from 'vscode';
import { escapeLinks } from './plain-text';
import type { Session } from './session';

const LONG_RUN = 2000;

/** The panel shows its own progress. While it is hidden, a long run gets a notification that can cancel it. */
export function showProgressWhenHidden(session: Session, isHidden: () => boolean): void {
  let runningSince = Date.now();
  let shown = false;
  session.on('state', () => {
    if (session.state.progress?.fraction === 0) runningSince = Date.now();
  });
  session.on('progress', () => {
    if (shown || !isHidden() || Date.now() - runningSince < LONG_RUN) return;
    shown = true;
    void notifyUntilFinished(session).finally(() => (shown = false));
  });
}

async function notifyUntilFinished(session: Session): Promise<void> {
  const title = escapeLinks(session.title);
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (notification, token) => {
      let reported = 0;
      const report = (): void => {
        const { label = '', fraction = 0 } = session.state.progress ?? {};
        notification.report({ message: label, increment: 100 * Math.max(0, fraction - reported) });
        reported = Math.max(reported, fraction);
      };
      token.onCancellationRequested(() => session.cancel());
      session.on('progress', report);
      report();
      await Promise.allSettled([session.finished()]);
      session.off('progress', report);
    },
  );
}
