import type { PointStyle } from 'chart.js';
import type { Series, Tone } from './spec';

const DASHES = { solid: [], dashed: [7, 4], dotted: [2, 3] };

const CUES: Record<Tone, { dash: number[]; marker: PointStyle & string; glyph: string }> = {
  train: { dash: DASHES.solid, marker: 'circle', glyph: '●' },
  test: { dash: DASHES.dashed, marker: 'triangle', glyph: '▲' },
  ink: { dash: DASHES.solid, marker: 'rect', glyph: '■' },
  green: { dash: [9, 3, 2, 3], marker: 'rectRot', glyph: '◆' },
  purple: { dash: DASHES.dotted, marker: 'crossRot', glyph: '×' },
  gold: { dash: [13, 4], marker: 'cross', glyph: '+' },
  muted: { dash: [4, 4], marker: 'star', glyph: '∗' },
  alert: { dash: DASHES.dashed, marker: 'triangle', glyph: '▲' },
};

export function cuesOf({ tone, dash }: Series): (typeof CUES)[Tone] {
  return dash ? { ...CUES[tone], dash: DASHES[dash] } : CUES[tone];
}

/** A canvas cannot read CSS variables, so they are resolved here for each drawing. */
export interface Theme {
  font: { family: string; size: number };
  text: string;
  grid: string;
  background: string;
  colour: (tone: Tone, opacity?: number) => string;
}

export function readTheme(): Theme {
  const style = getComputedStyle(document.body);
  const read = (name: string): string => style.getPropertyValue(name).trim();
  const colour = (tone: Tone, opacity = 1): string =>
    `color-mix(in srgb, ${read(`--tone-${tone}`)} ${opacity * 100}%, transparent)`;
  return {
    font: { family: style.fontFamily, size: 11 },
    text: read('--muted'),
    grid: colour('ink', 0.1),
    background: read('--page'),
    colour,
  };
}

/** VS Code names the theme on the body and sets its colours on the root's style. Returns the way to stop. */
export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.body, { attributeFilter: ['class', 'data-vscode-theme-id'] });
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  return () => observer.disconnect();
}

/** Diagonal stripes, which set the test side's areas apart from the training side's. */
export function hatching(colour: string): CanvasPattern | string {
  const size = 6;
  const tile = new OffscreenCanvas(size, size);
  const pen = tile.getContext('2d');
  if (!pen) return colour;
  pen.strokeStyle = colour;
  for (const shift of [-size, 0, size]) {
    pen.moveTo(shift, size);
    pen.lineTo(shift + size, 0);
  }
  pen.stroke();
  return pen.createPattern(tile, 'repeat') ?? colour;
}
