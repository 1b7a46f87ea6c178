// The analysis panel: the shared page, connected to the extension host.
import { render, type VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Options } from '../src/core/options';
import type { Progress } from '../src/core/service/analysis';
import type { FromPanel, ToPanel } from '../src/protocol';
import { nextView } from './frame/carry-over';
import { hostOf, type Memory, type View } from './frame/context';
import { Layout } from './frame/layout';
import { revealColumn } from './parts/columns/reveal';
import { ProgressBar } from './parts/progress';
import { RowValuesCard, type ShownRow } from './parts/row-values';
import { useWebview } from './ui/use-webview';

/** The host reopens the analysis from `options` after a reload. */
interface Saved {
  options?: Options;
  memory: Memory;
}

function Panel(): VNode {
  const [view, setView] = useState<View>();
  const [progress, setProgress] = useState<Progress | null>(null);
  const [shownRow, setShownRow] = useState<ShownRow>();
  const [wantedColumn, setWantedColumn] = useState<string>();
  const latestRun = useRef<number>(undefined);

  function receive(message: ToPanel): void {
    switch (message.type) {
      case 'state':
        // The row on show was read by the last run, from files that may since have changed.
        if (message.state.runId !== latestRun.current || message.state.outOfDate) setShownRow(undefined);
        latestRun.current = message.state.runId;
        save({ options: message.state.options });
        setProgress(message.state.progress);
        setView((last) => nextView(last, message.state));
        break;
      case 'progress':
        if (message.runId === latestRun.current) setProgress(message.progress);
        break;
      case 'revealColumn':
        setWantedColumn(message.column);
        break;
      case 'showRow':
        setShownRow(message);
    }
  }

  const { send, saved, save } = useWebview<ToPanel, FromPanel, Saved>(
    (stored) => ({ ...stored, memory: { open: [], ...stored.memory } }),
    receive,
  );
  const { options, memory } = saved;
  const remember = (change: Partial<Memory>): void =>
    save((last) => ({ memory: { ...last.memory, ...change } }));

  // Neither place can be reached until there is a report on the page.
  const filled = Boolean(view?.report);
  useEffect(() => {
    if (!filled) return undefined;
    if (memory.scroll) scrollTo(0, memory.scroll);
    const note = (): void => remember({ scroll: scrollY });
    addEventListener('scrollend', note);
    return () => removeEventListener('scrollend', note);
  }, [filled]);
  useEffect(() => {
    if (!filled || wantedColumn === undefined) return;
    revealColumn(wantedColumn);
    setWantedColumn(undefined);
  }, [filled, wantedColumn]);

  // Progress and scrolling do not redraw the page.
  const layout = useMemo(
    () => view && options && <Layout page={{ view, host: hostOf(options, send), memory, remember }} />,
    [view, options, memory.open, memory.column],
  );
  return (
    <>
      {layout}
      {shownRow && <RowValuesCard shown={shownRow} onClose={() => setShownRow(undefined)} />}
      {view?.status === 'running' && (
        <ProgressBar progress={progress} onCancel={() => send({ type: 'cancel' })} />
      )}
    </>
  );
}

render(<Panel />, document.body.appendChild(document.createElement('div')));
