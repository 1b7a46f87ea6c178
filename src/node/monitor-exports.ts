import { join } from 'node:path';
import type { MonitorReport } from '../core/monitor/report';
import { numberCell, textCell } from './csv-text';
import { htmlOfMonitor } from './html-pages';
import { writeWhole } from './write-whole';

export const MONITOR_FILES = { html: 'monitor.html', report: 'monitor.json', history: 'history.csv' };
export type MonitorExport = keyof typeof MONITOR_FILES;

/** A line for each batch and column, since indenting them would triple a long history's size. */
export function monitorJson({ columns, batches, ...rest }: MonitorReport): string {
  const lines = (items: object[]): string => items.map((item) => `\n    ${JSON.stringify(item)}`).join(',');
  const head = JSON.stringify(rest, null, 2).slice(0, -2);
  return `${head},\n  "columns": [${lines(columns)}\n  ],\n  "batches": [${lines(batches)}\n  ]\n}\n`;
}

const HISTORY_HEADER =
  'batch,period,rows,labelled_rows,state,shift,alerts,model,metric,reference,limit,first,first_low,first_high,now,now_low,now_high,observed\n';

/** A row for each batch, model and metric. A batch with no forecast has one row, with those cells empty. */
function* historyCsv({ batches, periods }: MonitorReport): Generator<string> {
  yield HISTORY_HEADER;
  for (const { name, period, rows, labelledRows, state, shift, alerts, evaluations } of batches) {
    const kinds = [...new Set(alerts.map(({ kind }) => kind))].join(' ');
    const start = [textCell(name), period, rows, labelledRows, state, shift?.size ?? '', kinds].join();
    if (evaluations.length === 0) yield `${start}${','.repeat(11)}\n`;
    for (const { model, metric, first, now, observed } of evaluations) {
      const standard = periods[period].evaluations.find(
        (one) => one.model === model && one.metric === metric,
      );
      const ranges = [first, now].flatMap(({ estimate, low, high }) => [estimate, low, high]);
      const figures = [standard?.reference, standard?.limit, ...ranges, observed];
      yield `${[start, textCell(model), metric, ...figures.map((value) => numberCell(value ?? NaN))].join()}\n`;
    }
  }
}

export async function* monitorChunks(report: MonitorReport, kind: MonitorExport): AsyncGenerator<string> {
  if (kind === 'history') yield* historyCsv(report);
  else yield kind === 'html' ? await htmlOfMonitor(report) : monitorJson(report);
}

/** How each of them starts. */
const SIGNATURES: Record<MonitorExport, RegExp> = {
  html: /^<!doctype html>\s[^]*Content-Security-Policy/,
  report: /^\{\s*"schemaVersion": ?\d+,/,
  history: /^batch,period,/,
};

/** Writes them all into `folder`, or none, and gives their names. */
export async function writeMonitorExports(
  report: MonitorReport,
  folder: string,
  inputPaths: string[],
): Promise<string[]> {
  const kinds = Object.keys(MONITOR_FILES) as MonitorExport[];
  await writeWhole(
    kinds.map((kind) => ({
      path: join(folder, MONITOR_FILES[kind]),
      chunks: monitorChunks(report, kind),
      signature: SIGNATURES[kind],
    })),
    inputPaths,
  );
  return Object.values(MONITOR_FILES);
}
