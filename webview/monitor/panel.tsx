// The monitor's panel: its page, connected to the extension host.
import { render, type VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { FromMonitor, MonitorState, ToMonitor } from '../../src/monitor-protocol';
import type { Memory } from '../frame/context';
import { ProgressBar } from '../parts/progress';
import { useWebview } from '../ui/use-webview';
import { hostOf } from './host';
import { MonitorPage } from './page';

/** The host reopens the monitor from `options` after a reload. */
type Saved = Partial<Pick<MonitorState, 'options'>> & { memory: Memory };

function Panel(): VNode {
  const [state, setState] = useState<MonitorState>();
  const [progress, setProgress] = useState<MonitorState['progress']>(null);
  const { send, saved, save } = useWebview<ToMonitor, FromMonitor, Saved>(
    (stored) => ({ ...stored, memory: { open: [], ...stored.memory } }),
    (message) => {
      setProgress((message.type === 'state' ? message.state : message).progress);
      if (message.type !== 'state') return;
      save({ options: message.state.options });
      setState(message.state);
    },
  );
  const { memory } = saved;
  const remember = (change: Partial<Memory>): void =>
    save((last) => ({ memory: { ...last.memory, ...change } }));
  // Progress does not redraw the page.
  const page = useMemo(
    () =>
      state && (
        <MonitorPage
          frame={{ view: {}, memory, remember }}
          report={state.report}
          host={hostOf(state, send)}
        />
      ),
    [state, memory],
  );
  return (
    <>
      {page}
      {state?.status === 'running' && (
        <ProgressBar progress={progress} onCancel={() => send({ type: 'cancel' })} />
      )}
    </>
  );
}

render(<Panel />, document.body.appendChild(document.createElement('div')));
