// The analysis panel: the shared page, with the controls that need the extension host.
import type { Options } from '../src/core/options';
import type { FromPanel, ToPanel } from '../src/protocol';
import { nextView } from './carry-over';
import { mount } from './layout';
import { Page, type Memory } from './page';
import { revealColumn } from './parts/columns';
import { exportSection } from './parts/export';
import { progressBar } from './parts/progress';
import { setup } from './parts/setup';

/** The host reopens the analysis from `options` after a reload. */
interface Saved {
  options?: Options;
  memory?: Memory;
}

declare function acquireVsCodeApi(): {
  postMessage: (message: FromPanel) => void;
  getState: () => Saved | undefined;
  setState: (state: Saved) => void;
};

const vscode = acquireVsCodeApi();
const saved = vscode.getState() ?? {};
const save = (change: Saved): void => vscode.setState(Object.assign(saved, change));
const page = new Page(
  { send: (message) => vscode.postMessage(message), remember: (memory) => save({ memory }) },
  saved.memory,
);
const progress = progressBar(page);

let scrollToRestore = page.memory.scroll;
let columnToReveal: string | undefined;

/** Neither can be done until there is a report on the page. */
function goToPlace(): void {
  if (!page.view?.report) return;
  if (scrollToRestore) scrollTo(0, scrollToRestore);
  if (columnToReveal !== undefined) revealColumn(page, columnToReveal);
  scrollToRestore = columnToReveal = undefined;
}

addEventListener('message', ({ data }: MessageEvent<ToPanel>) => {
  switch (data.type) {
    case 'state':
      save({ options: data.state.options });
      progress.set(data.state.progress);
      page.show(nextView(page.view, data.state));
      goToPlace();
      break;
    case 'progress':
      if (data.runId === page.view?.runId) progress.set(data.progress);
      break;
    case 'revealColumn':
      columnToReveal = data.column;
      goToPlace();
  }
});
addEventListener('scrollend', () => page.remember({ scroll: scrollY }));

mount(page, { setup: setup(page), sections: [exportSection], status: progress.element });
vscode.postMessage({ type: 'ready' });
