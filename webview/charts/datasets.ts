import type { ChartDataset } from 'chart.js';
import type { Axis, Series } from './spec';
import { cuesOf, hatching, type Theme } from './theme';

/** A chart.js dataset that remembers the series it draws. */
export type Dataset = ChartDataset<'line' | 'bar', { x: number | string; y: number | null }[]> & {
  series: Series;
};

function areaFill({ tone }: Series, theme: Theme): CanvasPattern | string {
  return tone === 'test' ? hatching(theme.colour(tone, 0.7)) : theme.colour(tone, 0.35);
}

export function datasetsOf(series: Series, { categories }: Axis, theme: Theme): Dataset[] {
  // A category is known to chart.js by its index as text, since two may have the same name.
  const place = (x: number): number | string => (categories ? String(x) : x);
  const { dash, marker } = cuesOf(series);
  const colour = theme.colour(series.tone);
  const base = {
    series,
    label: series.label,
    data: series.points.map(({ x, y }) => ({ x: place(x), y })),
    borderColor: colour,
    backgroundColor: colour,
    hoverBorderColor: colour,
  };
  const line = {
    ...base,
    type: 'line' as const,
    pointStyle: marker,
    pointRadius: 0,
    pointHoverRadius: 4,
    pointHoverBackgroundColor: colour,
  };
  switch (series.kind) {
    case 'line':
      return [{ ...line, borderWidth: 2, borderDash: dash, pointRadius: series.marked ? 3 : 0 }];
    case 'points':
      return [
        {
          ...line,
          showLine: false,
          backgroundColor: theme.colour(series.tone, series.marked ? 1 : 0.45),
          borderColor: theme.colour(series.tone, series.marked ? 1 : 0.7),
          pointBorderWidth: series.marked ? 2 : 1,
          pointRadius: series.marked ? 5 : 2.5,
          pointHoverRadius: 6,
        },
      ];
    case 'steps':
      return [
        {
          ...line,
          stepped: 'before',
          fill: 'start',
          borderWidth: 1.5,
          backgroundColor: areaFill(series, theme),
        },
      ];
    case 'bars': {
      const fill = areaFill(series, theme);
      return [
        {
          ...base,
          type: 'bar',
          borderWidth: 1.5,
          maxBarThickness: 44,
          backgroundColor: fill,
          hoverBackgroundColor: fill,
        },
      ];
    }
    case 'strip':
      return [];
    case 'band': {
      const edge = { ...line, borderWidth: 0, pointHoverRadius: 0 };
      return [
        {
          ...edge,
          label: `${series.label}, top`,
          fill: '+1',
          backgroundColor: theme.colour(series.tone, 0.14),
        },
        {
          ...edge,
          label: `${series.label}, bottom`,
          data: series.points.map(({ x, low }) => ({ x: place(x), y: low ?? null })),
        },
      ];
    }
  }
}
