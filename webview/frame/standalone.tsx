// A page outside the editor, which follows the browser's theme and can be printed.
import { options as preactOptions, render, type VNode } from 'preact';
import '../styles/report.css';
import type { Frame } from './context';

export function showStandalone(pageOf: (frame: Frame) => VNode): void {
  const root = document.body.appendChild(document.createElement('div'));
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  let frame: Frame = {
    view: {},
    memory: { open: [] },
    remember: (change) => draw({ memory: { ...frame.memory, ...change } }),
  };

  /** Takes the classes that VS Code would give, which the styles, controls and plots all follow. */
  function draw(change?: Partial<Frame>): void {
    frame = { ...frame, ...change };
    const { printing } = frame.view;
    const theme = prefersDark.matches && !printing ? 'vscode-dark' : 'vscode-light';
    const classes = printing ? `${theme} printing` : theme;
    if (document.body.className !== classes) document.body.className = classes;
    render(pageOf(frame), root);
  }

  function setPrinting(printing: boolean): void {
    // Plots are drawn after the next frame, and a page that prints gets none.
    preactOptions.requestAnimationFrame = printing ? queueMicrotask.bind(window) : undefined;
    draw({ view: { printing } });
  }

  draw();
  prefersDark.addEventListener('change', () => draw());
  addEventListener('beforeprint', () => setPrinting(true));
  addEventListener('afterprint', () => setPrinting(false));
}
