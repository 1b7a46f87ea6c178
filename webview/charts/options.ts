import type { ActiveElement, Chart, ChartOptions, ScaleOptions } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import type { Dataset } from './datasets';
import { tickText, valueText } from './labels';
import type { Axis, PlotSpec, Point, Rule, Series } from './spec';
import type { Theme } from './theme';

const LONGEST_CATEGORY = 16;

function shortened(name: string): string {
  return name.length > LONGEST_CATEGORY ? `${name.slice(0, LONGEST_CATEGORY - 1)}…` : name;
}

/** Powers of ten alone where there are enough of them; else also their doubles and halves, or all. */
function roundLogTicks<Tick extends { value: number }>(ticks: Tick[]): Tick[] {
  const leading = ({ value }: Tick): number => Number(value.toExponential(3).split('e')[0]);
  const thinned = [[1], [1, 2, 5]].map((digits) => ticks.filter((tick) => digits.includes(leading(tick))));
  return thinned.find(({ length }) => length >= 3) ?? ticks;
}

function scaleOf(axis: Axis, isX: boolean, theme: Theme): ScaleOptions {
  const { font, text: color } = theme;
  const { categories } = axis;
  const common = {
    title: { display: true, text: axis.label, color, font },
    grid: { color: theme.grid, drawOnChartArea: !isX, tickLength: 5 },
    border: { display: isX, color: theme.colour('ink', 0.35) },
  };
  if (categories) {
    const callback = (index: string | number): string => shortened(categories[Number(index)]);
    return { ...common, type: 'category', offset: true, ticks: { color, font, callback, maxRotation: 50 } };
  }
  const callback = (value: string | number): string => tickText(axis, Number(value));
  const ticks = { color, font, callback, maxRotation: 0, autoSkipPadding: 12, includeBounds: false };
  const range = { ...common, min: axis.min, max: axis.max, bounds: isX ? 'data' : 'ticks' } as const;
  if (!axis.log) return { ...range, type: 'linear', ticks: { ...ticks, maxTicksLimit: isX ? 9 : 6 } };
  return {
    ...range,
    type: 'logarithmic',
    ticks,
    afterBuildTicks(scale): void {
      scale.ticks = roundLogTicks(scale.ticks).map(({ value }) => ({ value }));
    },
  };
}

function annotationOf({ axis, value, label }: Rule, theme: Theme): AnnotationOptions {
  return {
    type: 'line',
    scaleID: axis,
    value,
    borderColor: theme.colour('ink', 0.6),
    borderWidth: 1,
    borderDash: [3, 3],
    label: {
      display: label !== '',
      content: label,
      position: 'start',
      font: { ...theme.font, weight: 'normal' },
      color: theme.text,
      backgroundColor: theme.background,
      padding: 3,
    },
  };
}

function seriesAt(chart: Chart, datasetIndex: number): Series {
  return (chart.data.datasets[datasetIndex] as Dataset).series;
}

function pickAt(chart: Chart, elements: ActiveElement[]): (() => void) | undefined {
  const nearest = elements.at(0);
  const onPick = nearest && seriesAt(chart, nearest.datasetIndex).onPick;
  return onPick && (() => onPick(nearest.index));
}

function tooltipOf(spec: PlotSpec, theme: Theme): NonNullable<ChartOptions['plugins']>['tooltip'] {
  return {
    backgroundColor: theme.background,
    borderColor: theme.colour('ink', 0.4),
    borderWidth: 1,
    titleColor: theme.colour('ink'),
    bodyColor: theme.colour('ink'),
    titleFont: theme.font,
    bodyFont: theme.font,
    displayColors: false,
    callbacks: {
      title(items): string {
        const item = items.at(0);
        if (!item) return '';
        const { x, note } = seriesAt(item.chart, item.datasetIndex).points[item.dataIndex];
        return note ?? `${spec.x.label}: ${valueText(spec.x, x)}`;
      },
      label: ({ dataset, raw }) => `${dataset.label ?? ''}: ${valueText(spec.y, (raw as Point).y)}`,
    },
  };
}

export function optionsOf(spec: PlotSpec, theme: Theme, onZoom: () => void): ChartOptions {
  const scattered = spec.series.some(({ kind, marked }) => kind === 'points' && !marked);
  const binned = spec.series.some(({ kind }) => kind === 'steps' || kind === 'bars');
  return {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: 'nearest', axis: scattered ? 'xy' : 'x', intersect: false },
    scales: { x: scaleOf(spec.x, true, theme), y: scaleOf(spec.y, false, theme) },
    onClick: (_event, elements, chart) => pickAt(chart, elements)?.(),
    onHover: (_event, elements, chart) => chart.canvas.classList.toggle('picks', !!pickAt(chart, elements)),
    plugins: {
      tooltip: tooltipOf(spec, theme),
      annotation: { annotations: (spec.rules ?? []).map((rule) => annotationOf(rule, theme)) },
      zoom: {
        zoom: {
          mode: binned ? 'x' : 'xy',
          // The wheel alone must go on scrolling the page.
          wheel: { enabled: true, modifierKey: 'ctrl' },
          drag: { enabled: true, threshold: 8, backgroundColor: theme.colour('ink', 0.15) },
          onZoom,
          onZoomComplete: onZoom,
        },
      },
    },
  };
}
