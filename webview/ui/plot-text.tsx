// The parts of a plot that are text: its legend and its table of values.
import type { ComponentChildren, VNode } from 'preact';
import { valueText } from '../charts/axis-text';
import type { PlotSpec, Point, Series } from '../charts/spec';
import { cuesOf } from '../charts/theme';
import { Table } from './table';
import { LinkButton } from './text';

function Swatch({ series }: { series: Series }): VNode {
  const { dash, glyph } = cuesOf(series);
  const tone = `tone-${series.tone}`;
  if (series.kind === 'points') {
    return (
      <span class={tone} aria-hidden="true">
        {glyph}
      </span>
    );
  }
  if (series.kind !== 'line') return <span class={`swatch ${tone} ${series.kind}`} />;
  return (
    <svg class={tone} width={22} height={8} aria-hidden="true">
      <path d="M0 4H22" stroke="currentColor" stroke-width={2} stroke-dasharray={dash.join(' ')} />
    </svg>
  );
}

export function Legend({ series }: { series: Series[] }): VNode {
  const listed = series.filter(({ unlisted }) => !unlisted);
  return (
    <ul class="legend">
      {listed.length > 1 &&
        listed.map((one) => (
          <li>
            <Swatch series={one} />
            {one.label}
          </li>
        ))}
    </ul>
  );
}

/** Every point as text, which is also the keyboard's way to pick one. */
export function PlotValues({ spec: { title, x, y, series } }: { spec: PlotSpec }): VNode {
  const rowOf = ({ label, kind, onPick }: Series, point: Point, index: number): ComponentChildren[] => {
    const name = point.note ? `${label}, ${point.note}` : label;
    const from = point.low === undefined ? '' : `${valueText(y, point.low)} to `;
    return [
      onPick ? <LinkButton onClick={() => onPick(index)}>{name}</LinkButton> : name,
      valueText(x, point.x),
      kind === 'strip' ? '' : from + valueText(y, point.y),
    ];
  };
  return (
    <Table
      label={title}
      columns={[{ title: 'Series' }, { title: x.label, numeric: true }, { title: y.label, numeric: true }]}
      rows={series.flatMap((one) =>
        (one.kind === 'steps' ? one.points.slice(0, -1) : one.points).map((point, index) =>
          rowOf(one, point, index),
        ),
      )}
    />
  );
}
