import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  Tooltip,
} from 'chart.js';
import annotationPlugin from 'chartjs-plugin-annotation';
import zoomPlugin from 'chartjs-plugin-zoom';
import { el, linkButton, setChildren } from '../dom';
import { datasetsOf } from './datasets';
import { legendOf, tableOf } from './labels';
import { optionsOf } from './options';
import type { PlotSpec } from './spec';
import { onThemeChange, readTheme } from './theme';

Chart.register(BarController, BarElement, LineController, LineElement, PointElement, Filler, Tooltip);
Chart.register(CategoryScale, LinearScale, LogarithmicScale, annotationPlugin, zoomPlugin);

const HELP = 'Drag or Ctrl+scroll to zoom. Keys: + and − zoom, arrows move, 0 resets.';
const PAN_PIXELS = 40;

const KEYS = new Map<string, (chart: Chart) => void>([
  ['+', (chart) => chart.zoom(1.25)],
  ['=', (chart) => chart.zoom(1.25)],
  ['-', (chart) => chart.zoom(0.75)],
  ['0', (chart) => chart.resetZoom('none')],
  ['ArrowLeft', (chart) => chart.pan({ x: PAN_PIXELS })],
  ['ArrowRight', (chart) => chart.pan({ x: -PAN_PIXELS })],
  ['ArrowUp', (chart) => chart.pan({ y: PAN_PIXELS })],
  ['ArrowDown', (chart) => chart.pan({ y: -PAN_PIXELS })],
]);

/** A chart with its title, legend, zoom and table of values. Make it once and `draw` it often. */
export class Plot {
  private readonly title = el('span', { class: 'plot-title' });
  private readonly legend = el('ul', { class: 'legend' });
  private readonly canvas = el('canvas', { role: 'img', tabindex: 0, 'aria-description': HELP });
  private readonly values = el('div', { class: 'plot-values', role: 'group', tabindex: 0, hidden: true });
  private readonly reset = linkButton('Reset zoom', () => this.resetZoom(), { hidden: true });
  private readonly toggle = linkButton('Table', () => this.toggleValues(), { 'aria-expanded': 'false' });
  private chart: Chart | undefined;
  private spec: PlotSpec | null = null;

  readonly element = el(
    'figure',
    { class: 'plot', hidden: true },
    el('figcaption', {}, this.title, el('span', { class: 'plot-tools' }, this.reset, this.toggle)),
    this.legend,
    el('div', { class: 'plot-area' }, this.canvas),
    el('p', { class: 'plot-help', 'aria-hidden': 'true' }, HELP),
    this.values,
  );

  constructor() {
    onThemeChange(() => {
      // Printing changes both the theme and the width, and leaves no time for chart.js to notice.
      this.chart?.resize();
      this.draw(this.spec);
    });
    this.canvas.addEventListener('keydown', (event) => this.onKey(event));
  }

  /** Null hides the plot. A zoom lasts for as long as the axes keep their labels. */
  draw(spec: PlotSpec | null): void {
    const sameAxes = spec?.x.label === this.spec?.x.label && spec?.y.label === this.spec?.y.label;
    this.spec = spec;
    this.element.hidden = !spec;
    if (!spec) return;
    this.title.textContent = spec.title;
    this.canvas.ariaLabel = `${spec.title}. ${spec.description}`;
    this.values.ariaLabel = this.toggle.title = `${spec.title}, as a table`;
    setChildren(this.legend, legendOf(spec));
    if (!this.values.hidden) setChildren(this.values, tableOf(spec));
    // A new chart is slow to make, and the text around it should not wait.
    if (this.chart) this.drawChart(sameAxes && !this.reset.hidden);
    else setTimeout(() => this.chart ?? this.drawChart(false));
  }

  private drawChart(keepZoom: boolean): void {
    const { spec } = this;
    if (!spec) return;
    const theme = readTheme();
    const chart = (this.chart ??= new Chart(this.canvas, {
      type: 'line',
      data: { datasets: [] },
      options: optionsOf(spec, theme, () => this.showReset()),
    }));
    const zoomed = keepZoom ? Object.values(chart.scales).map(({ id, min, max }) => ({ id, min, max })) : [];
    if (!this.reset.hidden) chart.resetZoom('none');
    chart.options = optionsOf(spec, theme, () => this.showReset());
    // chart.js draws its first dataset on top.
    const datasets = spec.series.flatMap((series, index) =>
      datasetsOf(series, spec.x, theme).map((dataset) => ({
        ...dataset,
        order: series.kind === 'bars' ? 0 : -index,
      })),
    );
    chart.data = {
      labels: spec.x.categories?.map((_, index) => String(index)) ?? [],
      datasets,
    } as Chart['data'];
    chart.update('none');
    for (const { id, ...range } of zoomed) chart.zoomScale(id, range, 'none');
    this.reset.hidden = !keepZoom;
  }

  private showReset(): void {
    this.reset.hidden = false;
  }

  private resetZoom(): void {
    this.chart?.resetZoom('none');
    this.reset.hidden = true;
    this.canvas.focus({ preventScroll: true });
  }

  private onKey(event: KeyboardEvent): void {
    const act = KEYS.get(event.key);
    // Until the plot is zoomed, the arrows go on scrolling the page.
    const scrolls = event.key.startsWith('Arrow') && this.reset.hidden;
    if (!act || !this.chart || scrolls || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(this.chart);
    this.reset.hidden = event.key === '0';
  }

  private toggleValues(): void {
    this.values.hidden = !this.values.hidden;
    this.toggle.ariaExpanded = String(!this.values.hidden);
    setChildren(this.values, !this.values.hidden && this.spec && tableOf(this.spec));
  }
}
