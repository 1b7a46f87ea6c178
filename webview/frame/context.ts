// What every part of the panel and the HTML report can read and do.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Options, OptionsInput } from '../../src/core/options';
import type { PartialReport, Report } from '../../src/core/report/report';
import type { FromPanel, PanelState } from '../../src/protocol';

export interface View extends Omit<PanelState, 'options' | 'progress'> {
  /** Parts of the last run, on show until this run replaces them. */
  stale: (keyof Report)[];
  /** The page is being laid out for paper. */
  printing?: boolean;
}

/** What the user has opened and chosen. The panel keeps it while it is hidden. */
export interface Memory {
  open: string[];
  column?: string;
  scroll?: number;
}

/** The extension, as the panel's controls see it. */
interface Host {
  options: Options;
  send: (message: FromPanel) => void;
  /** An option that is undefined returns to its default. */
  change: (options: Partial<OptionsInput>) => void;
}

/** What the widgets need of any page: an analysis's or a monitor's. */
export interface Frame {
  view: Pick<View, 'printing'>;
  memory: Memory;
  remember: (change: Partial<Memory>) => void;
}

export interface Page extends Frame {
  view: View;
  /** The HTML report has none, so its parts leave out the controls that need one. */
  host: Host | null;
}

/** The props of a part that draws from the report. */
export interface WithReport {
  report: PartialReport;
}

export interface WithHost {
  host: Host;
}

export const FrameContext = createContext<Frame>({
  view: {},
  memory: { open: [] },
  remember: () => undefined,
});
export const useFrame = (): Frame => useContext(FrameContext);

export const PageContext = createContext<Page | null>(null);

export function usePage(): Page {
  const page = useContext(PageContext);
  if (!page) throw new Error('A part was drawn outside the page.');
  return page;
}

export function hostOf(options: Options, send: Host['send']): Host {
  const change: Host['change'] = (changes) => {
    const entries: [string, unknown][] = Object.entries(changes);
    send({
      type: 'changeOptions',
      options: Object.fromEntries(entries.filter(([, value]) => value !== undefined)),
      unset: entries.filter(([, value]) => value === undefined).map(([name]) => name as keyof Options),
    });
  };
  return { options, send, change };
}
