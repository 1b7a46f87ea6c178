// The report's part on the labelling loop.
import { cellText } from '../../table/cells/cell-text';
import type { Dataset } from '../../table/dataset';
import type { DraftFinding } from '../../findings';
import { plural } from '../../format';
import { Z_90 } from '../../numeric/distributions';
import { labelsToHalve } from './combine';
import type { Labels } from '../evaluate';
import { isOnLogScale, type MetricForecast, type ModelForecast } from '../forecast';
import type { Draw } from './label-draw';
import type { Evaluation, Labelling } from '../result';

const ROWS_OFFERED = 25;
/** The report's size must not grow with the rows or, here, the columns. */
const [MOST_ENTERED, MOST_COLUMNS] = [500, 40];

/** Of the range that is shown, on the working scale. */
function currentSd({ metric }: MetricForecast, { forecast, combined }: Evaluation): number {
  const [low, high] = [(combined ?? forecast).low ?? NaN, (combined ?? forecast).high ?? NaN];
  const width =
    metric.task === 'regression' && isOnLogScale(metric)
      ? Math.abs(Math.log(metric.toMeanLoss(high) / metric.toMeanLoss(low)))
      : high - low;
  return width / (2 * Z_90);
}

export function labelFindings(labels: Labels | null): DraftFinding[] {
  if (!labels || labels.representative) return [];
  const message = `The ${plural(labels.known.rows.length, 'labelled test row')} are unlike the others, so their own mean misleads. Each is compared with its own forecast instead; rows labelled in the order of to-label.csv would say more.`;
  return [{ code: 'unrepresentative-labels', severity: 'warning', message }];
}

export interface LabellingInputs {
  forecast: ModelForecast;
  metric: MetricForecast;
  evaluation: Evaluation;
  labels: Labels | null;
  draw: Draw;
  testLabels: Float64Array;
}

export function labellingOf(
  dataset: Dataset,
  enteredLabels: Map<number, string> | undefined,
  inputs: LabellingInputs,
): Labelling {
  const { forecast, metric, evaluation, labels, draw, testLabels } = inputs;
  const { lines, fileRow, rowNumbers } = dataset.origins.test;
  const labelledRows = labels?.known.rows.length ?? 0;
  const shown = dataset.columns
    .filter(({ name, role }) => name === dataset.id || ['group', 'input'].includes(role))
    .slice(0, MOST_COLUMNS);
  const entered = new Map([...(enteredLabels ?? [])].slice(-MOST_ENTERED));
  const drawn = Array.from(draw.order, (place) => forecast.scored.test.rows[place]);
  const open = drawn.filter((row) => Number.isNaN(testLabels[row])).slice(0, ROWS_OFFERED);
  const listed = new Set([...drawn.filter((row) => entered.has(row)), ...open]);
  const toHalve = labelsToHalve(
    metric.rowVariance,
    currentSd(metric, evaluation),
    labelledRows,
    forecast.testRows,
  );
  return {
    labelledRows,
    toHalve: toHalve > 0 ? toHalve : null,
    representative: labels?.representative ?? true,
    columns: shown.map(({ name }) => name),
    // In the order of the draw, so that a row keeps its place once it has a label.
    rows: drawn
      .filter((row) => listed.has(row))
      .map((row) => ({
        row: rowNumbers?.[fileRow[row]] ?? fileRow[row],
        line: lines[fileRow[row]],
        values: shown.map((column) => cellText(column, 'test', row)),
        label: entered.get(row) ?? null,
      })),
  };
}
