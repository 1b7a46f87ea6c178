import type { Progress } from '../core/service/analysis';
import { inert, shorten } from './terminal';

const QUIET_START_MS = 500;
const REDRAW_MS = 80;
const BAR_CELLS = 24;
const ERASE_REST = '\x1b[K';

export interface ProgressBar {
  update: (progress: Progress) => void;
  clear: () => void;
}

/** Drawn only on a terminal, and only once the run proves long. It needs no timer: the thread is busy. */
export function progressBar(stream: NodeJS.WriteStream = process.stderr): ProgressBar {
  const canDraw = stream.isTTY && process.env.TERM !== 'dumb';
  let nextDraw = performance.now() + QUIET_START_MS;
  let drawn = false;
  return {
    update({ label, fraction }) {
      if (!canDraw || performance.now() < nextDraw) return;
      nextDraw = performance.now() + REDRAW_MS;
      const done = Math.min(1, Math.max(0, fraction));
      const bar = '█'.repeat(Math.round(done * BAR_CELLS)).padEnd(BAR_CELLS, '░');
      const line = `${bar} ${String(Math.floor(100 * done)).padStart(3)}%  ${inert(label)}`;
      stream.write(`\r${shorten(line, (stream.columns || 80) - 1)}${ERASE_REST}`);
      drawn = true;
    },
    clear() {
      if (drawn) stream.write(`\r${ERASE_REST}`);
      drawn = false;
    },
  };
}
