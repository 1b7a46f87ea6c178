import type { ActiveElement, Chart, ChartOptions, Scale, ScaleOptions } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import { tickText, valueText } from './axis-text';
import { BIN_MODE } from './bin-mode';
import type { Dataset } from './datasets';
import type { Axis, PlotSpec, Point, Rule, Series } from './spec';
import type { Theme } from './theme';
import { dateTicks, linearTicks, logTicks } from './ticks';

const LONGEST_CATEGORY = 16;
const HEADROOM = 0.06;

/** A long range, such as one of dates, takes two lines. */
function shortened(name: string): string[] {
  const lines = name.length > LONGEST_CATEGORY ? name.split(/ (?=to )/) : [name];
  return (lines.length === 2 ? lines : [name]).map((line) =>
    line.length > LONGEST_CATEGORY ? `${line.slice(0, LONGEST_CATEGORY - 1)}…` : line,
  );
}

function ticksOf({ log, date }: Axis, scale: Scale, isX: boolean): number[] {
  if (log) return logTicks(scale);
  return date ? dateTicks(scale, 5) : linearTicks(scale, isX ? 8 : 6);
}

/** Keeps the highest and lowest points off the frame, at each end that is not fixed. */
function addHeadroom(scale: Scale): void {
  const { min, max, type } = scale;
  const { minDefined, maxDefined } = scale.getUserBounds();
  const [factor, margin] =
    type === 'logarithmic' ? [(max / min) ** HEADROOM, 0] : [1, (max - min) * HEADROOM];
  if (!Number.isFinite(factor + margin)) return;
  if (!minDefined) scale.min = min / factor - margin;
  if (!maxDefined) scale.max = max * factor + margin;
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
    const callback = (index: string | number): string[] => shortened(categories[Number(index)]);
    // A skipped name cannot be inferred from its neighbours, as a number can.
    const ticks = { color, font, callback, maxRotation: 90, autoSkip: false };
    return { ...common, type: 'category', offset: true, ticks };
  }
  const callback = (value: string | number): string => tickText(axis, Number(value));
  return {
    ...common,
    type: axis.log ? 'logarithmic' : 'linear',
    min: axis.min,
    max: axis.max,
    bounds: 'data',
    afterDataLimits: isX ? undefined : addHeadroom,
    ticks: { color, font, callback, maxRotation: 0, autoSkipPadding: 12 },
    afterBuildTicks(scale): void {
      scale.ticks = ticksOf(axis, scale, isX).map((value) => ({ value }));
    },
  };
}

function annotationOf({ axis, value, label }: Rule, theme: Theme): AnnotationOptions {
  return {
    type: 'line',
    drawTime: 'beforeDatasetsDraw',
    scaleID: axis,
    value,
    borderColor: theme.colour('ink', 0.6),
    borderWidth: 1,
    borderDash: [3, 3],
    label: {
      display: label !== '',
      content: label,
      position: axis === 'x' ? 'start' : 'end',
      font: { ...theme.font, weight: 'normal' },
      color: theme.text,
      backgroundColor: theme.background,
      padding: 3,
    },
  };
}

/** A box for each run of neighbours. Its border keeps a lone one in sight among a thousand. */
function stripOf({ points, tone }: Series, lane: number, theme: Theme): AnnotationOptions[] {
  const marked = new Set(points.map(({ x }) => x));
  const [starts, ends] = [-1, 1].map((side) => [...marked].filter((x) => !marked.has(x + side)));
  const above =
    (pixels: number) =>
    ({ chart: { scales } }: { chart: Chart }): number =>
      scales.y.getValueForPixel(scales.y.bottom - pixels) ?? 0;
  return starts.map((start, k) => ({
    type: 'box',
    drawTime: 'beforeDatasetsDraw',
    adjustScaleRange: false,
    xMin: start - 0.5,
    xMax: ends[k] + 0.5,
    yMin: above(2 + 7 * lane),
    yMax: above(5 + 7 * lane),
    backgroundColor: theme.colour(tone),
    borderColor: theme.colour(tone),
    borderWidth: 2,
  }));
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
  const stepped = spec.series.every(({ kind }) => kind === 'steps');
  const binned = spec.series.some(({ kind }) => kind === 'steps' || kind === 'bars');
  return {
    animation: false,
    maintainAspectRatio: false,
    interaction: {
      mode: stepped ? BIN_MODE : 'nearest',
      axis: scattered || spec.handle ? 'xy' : 'x',
      intersect: false,
    },
    scales: { x: scaleOf(spec.x, true, theme), y: scaleOf(spec.y, false, theme) },
    onClick: (_event, elements, chart) => pickAt(chart, elements)?.(),
    onHover: (_event, elements, chart) => chart.canvas.classList.toggle('picks', !!pickAt(chart, elements)),
    plugins: {
      tooltip: tooltipOf(spec, theme),
      annotation: {
        annotations: [
          ...(spec.rules ?? []).map((rule) => annotationOf(rule, theme)),
          ...spec.series
            .filter(({ kind }) => kind === 'strip')
            .flatMap((one, lane) => stripOf(one, lane, theme)),
        ],
      },
      zoom: {
        zoom: {
          mode: binned ? 'x' : 'xy',
          // The wheel alone must go on scrolling the page.
          wheel: { enabled: !spec.handle, modifierKey: 'ctrl' },
          drag: { enabled: !spec.handle, threshold: 8, backgroundColor: theme.colour('ink', 0.15) },
          onZoom,
          onZoomComplete: onZoom,
        },
      },
    },
  };
}
