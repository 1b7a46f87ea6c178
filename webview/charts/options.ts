import type { ActiveElement, Chart, ChartOptions, Scale, ScaleOptions } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import type { Dataset } from './datasets';
import { tickText, valueText } from './labels';
import type { Axis, PlotSpec, Point, Rule, Series } from './spec';
import type { Theme } from './theme';

const LONGEST_CATEGORY = 16;
const HEADROOM = 0.06;

function shortened(name: string): string {
  return name.length > LONGEST_CATEGORY ? `${name.slice(0, LONGEST_CATEGORY - 1)}…` : name;
}

/** Powers of ten where there are enough of them, else also their doubles and halves. */
function roundLogTicks({ min, max }: { min: number; max: number }): number[] {
  const first = Math.floor(Math.log10(min));
  const powers = Array.from(
    { length: min > 0 ? Math.log10(max) - first + 1 : 0 },
    (_, index) => first + index,
  );
  const multiples = (digits: number[]): number[] =>
    powers
      .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
      .filter((value) => value >= min * 0.999 && value <= max * 1.001);
  return [[1], [1, 2, 5]].map(multiples).find(({ length }) => length >= 3) ?? roundTicks({ min, max }, 6);
}

/** chart.js counts its steps from the least value, which gives 20, 70, 120 in place of 50, 100, 150. */
function roundTicks({ min, max }: { min: number; max: number }, most: number): number[] {
  const least = (max - min) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(min / step - 1e-9);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => +((first + index) * step).toPrecision(15));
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
    const callback = (index: string | number): string => shortened(categories[Number(index)]);
    return { ...common, type: 'category', offset: true, ticks: { color, font, callback, maxRotation: 50 } };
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
      const values = axis.log ? roundLogTicks(scale) : roundTicks(scale, isX ? 8 : 6);
      scale.ticks = values.map((value) => ({ value }));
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
