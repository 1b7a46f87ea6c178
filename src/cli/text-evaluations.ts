// The text report's tables of figures in the user's metrics.
import type { Evaluation } from '../core/forecast/result';
import { formatCount, formatPercent, plural, quoteColumn } from '../core/format';
import { formatDifference, METRIC_BY_ID } from '../core/metrics/catalog';
import type { MetricId } from '../core/options';
import type { Report } from '../core/report/report';
import { capitalized, leadOf, modelName, sliceName, STANDING_NAMES } from '../core/report/terms';
import { shorten } from './terminal';
import { intervalCell, LONGEST_NAME, metricCell } from './text-cells';
import { grid, paragraph, section } from './text-layout';

/** Shown beside the leading metric; `--details` has them all. */
const USUAL_METRICS: MetricId[] = [
  'rmse',
  'mae',
  'r2',
  'bias',
  'accuracy',
  'auc',
  'f1',
  'cost',
  'precision-at-top',
];
const CLASSES_SHOWN = 10;
const LONGEST_RULE = 44;

export function evaluationTables(evaluations: Evaluation[], details = false): string[] {
  const forecasts = evaluations.map(({ metric, train, forecast }) => [
    METRIC_BY_ID[metric].name,
    metricCell(metric, train),
    metricCell(metric, forecast.estimate),
    intervalCell(metric, forecast),
    metricCell(metric, forecast.planFor),
    details ? intervalCell(metric, forecast.ifUnchanged ?? null) : '',
    forecast.reliable || forecast.estimate === null ? '' : 'unreliable',
  ]);
  const labelled = evaluations.filter(({ observed }) => observed !== null);
  const measured = labelled.map(({ metric, observed, combined }) => {
    const isEstimate = combined !== null && combined.low < combined.high;
    return [
      METRIC_BY_ID[metric].name,
      metricCell(metric, observed?.value),
      isEstimate ? metricCell(metric, combined.estimate) : '',
      isEstimate ? intervalCell(metric, combined) : '',
    ];
  });
  const onRows = `on ${plural(labelled.at(0)?.observed?.rows ?? 0, 'labelled row')}`;
  return [
    ...grid(
      ['', 'training', 'forecast', '90% range', 'plan for', 'if unchanged', ''],
      forecasts,
      [1, 2, 3, 4, 5],
    ),
    ...grid(['', onRows, 'on all test rows', '90% range'], measured, [1, 2, 3]),
  ];
}

export function evaluationSection({ evaluations, lead }: Report): string[] {
  if (!lead) return [];
  const own = evaluations.filter(({ model }) => model === lead.model);
  const shown = [...new Set([lead.metric, ...USUAL_METRICS])].flatMap((id) =>
    own.filter(({ metric }) => metric === id),
  );
  return section(`Figures for ${modelName(lead.model)}`, evaluationTables(shown));
}

/** With many classes, those whose share moves most. */
export function classesSection({ classes }: Report): string[] {
  if (!classes) return [];
  const { names, train, test, observed, source } = classes;
  const change = (k: number): number => Math.abs(test[k].estimate - train[k]);
  const shown = [...names.keys()]
    .sort((a, b) => change(b) - change(a))
    .slice(0, CLASSES_SHOWN)
    .sort((a, b) => a - b);
  const rows = shown.map((k) => [
    shorten(names[k], LONGEST_NAME),
    formatPercent(train[k]),
    formatPercent(test[k].estimate),
    observed ? '' : `${formatPercent(test[k].low)} to ${formatPercent(test[k].high)}`,
  ]);
  return section('Class shares', [
    ...grid(
      [
        'class',
        'training',
        observed ? 'observed' : source === 'forecast' ? source : 'with labels',
        '90% range',
      ],
      rows,
      [1, 2, 3],
    ),
    ...paragraph(
      names.length > shown.length && `… and ${formatCount(names.length - shown.length)} that move less.`,
    ),
  ]);
}

export function comparisonSection({ comparison }: Report): string[] {
  if (!comparison || comparison.models.length < 2) return [];
  const { metric, models } = comparison;
  const rows = models.map((each) => [
    shorten(modelName(each.model), LONGEST_NAME),
    metricCell(metric, each.estimate),
    intervalCell(metric, each),
    each.difference ? formatDifference(metric, each.difference.estimate) : '',
    STANDING_NAMES[each.standing],
  ]);
  return section(
    'Models compared',
    grid(['model', METRIC_BY_ID[metric].name, '90% range', 'behind by', ''], rows, [1, 2, 3]),
  );
}

/** What the test rows' figures rest on. */
function sourceOf(report: Report): string {
  const combined = leadOf(report)?.combined;
  return !combined ? 'forecast' : combined.low < combined.high ? 'with labels' : 'observed';
}

/** The leading model, in the leading metric or in `each` of its metrics. */
export function slicesSections(report: Report, each: boolean): string[][] {
  const { slices, evaluations, lead } = report;
  const shown = evaluations.filter(
    ({ model, metric }) => model === lead?.model && (each || metric === lead.metric),
  );
  return shown.map(({ model, metric }) => {
    const rows = slices.flatMap((slice) =>
      slice.evaluations
        .filter((one) => one.model === model && one.metric === metric)
        .map(({ train, forecast, combined }) => [
          shorten(sliceName(slice), LONGEST_NAME),
          formatCount(slice.rows),
          metricCell(metric, train),
          metricCell(metric, (combined ?? forecast).estimate),
          intervalCell(metric, combined ?? forecast),
        ]),
    );
    return section(
      `${capitalized(METRIC_BY_ID[metric].name)} for each ${quoteColumn(slices.at(0)?.column ?? '')}`,
      grid(['value', 'test rows', 'training', sourceOf(report), '90% range'], rows, [1, 2, 3, 4]),
    );
  });
}

export function segmentsSection(report: Report): string[] {
  const { segments, segmentMetric: metric } = report;
  if (!metric) return [];
  const rows = segments.flatMap((segment) => {
    const rule = segment.rule.replaceAll('`', '');
    // A long rule has a line for each condition.
    const [first, ...rest] = (rule.length > LONGEST_RULE ? rule.split(/ (?=and )/) : [rule]).map((line) =>
      shorten(line, LONGEST_RULE),
    );
    const figures = [
      metricCell(metric, segment.train),
      metricCell(metric, segment.estimate),
      intervalCell(metric, segment),
    ];
    return [[first, formatCount(segment.rows), ...figures], ...rest.map((line) => [`  ${line}`])];
  });
  return section(
    `Segments to watch, by ${METRIC_BY_ID[metric].name}`,
    grid(['segment', 'test rows', 'training', sourceOf(report), '90% range'], rows, [1, 2, 3, 4]),
  );
}

export function timelineSection({ timeline, lead, doubts }: Report): string[] {
  if (!timeline) return [];
  const rows = timeline.windows.map(({ label, rows: count, effect, column, shifted, evaluations, worse }) => {
    const own = evaluations?.find((each) => each.metric === lead?.metric);
    const range = own && (own.combined ?? own.forecast);
    const isKnown = range?.low === range?.high;
    return [
      label,
      formatCount(count),
      effect.toFixed(2),
      shifted ? shorten(column ?? 'yes', LONGEST_NAME) : '',
      own ? metricCell(own.metric, own.forecast.estimate) : '',
      own ? metricCell(own.metric, own.combined?.estimate) : '',
      own && range && !isKnown ? intervalCell(own.metric, range) : '',
      worse ? 'worse' : '',
    ];
  });
  const name = lead ? METRIC_BY_ID[lead.metric].name : '';
  return section(`Over time, by ${quoteColumn(timeline.column)}`, [
    ...grid(
      ['window', 'rows', 'distance', 'shifted most', `forecast ${name}`, 'with labels', '90% range', ''],
      rows,
      [1, 2, 4, 5],
    ),
    ...paragraph(timeline.reason ?? (lead && doubts.length > 0 && 'The forecasts are unreliable.')),
  ]);
}
