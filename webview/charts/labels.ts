import { formatNumber } from '../../src/core/format';
import { el, linkButton, svg, table, type Child } from '../dom';
import type { Axis, PlotSpec, Point, Series } from './spec';
import { cuesOf } from './theme';

export function valueText(axis: Axis, value: number | null): string {
  if (value === null) return 'none';
  return axis.categories?.[value] ?? (axis.format ?? formatNumber)(value);
}

/** Ticks are round already, and may differ only in a late digit, as years do, so none is dropped. */
export function tickText(axis: Axis, value: number): string {
  if (axis.format) return axis.format(value);
  const size = Math.abs(value);
  const plain = size === 0 || (size >= 1e-3 && size < (axis.log ? 1e5 : 1e12));
  return plain
    ? value.toLocaleString('en-US', { maximumSignificantDigits: 12, useGrouping: size >= 1e4 })
    : Number(value.toPrecision(8)).toExponential().replace('e+', 'e');
}

function swatch(series: Series): Child {
  const { dash, glyph } = cuesOf(series);
  const tone = `tone-${series.tone}`;
  if (series.kind === 'points') return el('span', { class: tone, 'aria-hidden': 'true' }, glyph);
  if (series.kind !== 'line') return el('span', { class: `swatch ${tone} ${series.kind}` });
  return svg(
    'svg',
    { class: tone, width: 22, height: 8, 'aria-hidden': 'true' },
    svg('path', {
      d: 'M0 4H22',
      stroke: 'currentColor',
      'stroke-width': 2,
      'stroke-dasharray': dash.join(' '),
    }),
  );
}

export function legendOf({ series }: PlotSpec): Child {
  const listed = series.filter(({ unlisted }) => !unlisted);
  return listed.length > 1 && listed.map((one) => el('li', {}, swatch(one), one.label));
}

/** Every point as text, which is also the keyboard's way to pick one. */
export function tableOf({ title, x, y, series }: PlotSpec): HTMLElement {
  const rowOf = ({ label, onPick }: Series, point: Point, index: number): Child[] => {
    const name = point.note ? `${label}, ${point.note}` : label;
    const from = point.low === undefined ? '' : `${valueText(y, point.low)} to `;
    return [
      onPick ? linkButton(name, () => onPick(index)) : name,
      valueText(x, point.x),
      from + valueText(y, point.y),
    ];
  };
  return table(
    title,
    [{ title: 'Series' }, { title: x.label, numeric: true }, { title: y.label, numeric: true }],
    series.flatMap((one) =>
      (one.kind === 'steps' ? one.points.slice(0, -1) : one.points).map((point, index) =>
        rowOf(one, point, index),
      ),
    ),
  );
}
