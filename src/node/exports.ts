import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Analysis } from '../core/analysis';
import { InputError } from '../core/errors';
import type { Dataset } from '../core/features/dataset';
import type { Side } from '../core/sides';
import { renderHtmlReport } from '../export/html';
import type { ExportKind } from '../protocol';
import { joinableCsv, numberCell, usedIndices } from './csv-text';
import { writeWhole } from './write-whole';

export const EXPORT_FILES: Record<ExportKind, string> = {
  report: 'report.json',
  html: 'report.html',
  predictions: 'predictions.csv',
  weights: 'weights.csv',
  model: 'model.json',
};

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export async function* exportChunks(analysis: Analysis, kind: ExportKind): AsyncGenerator<string> {
  switch (kind) {
    case 'report':
      yield jsonText(analysis.report);
      break;
    case 'html':
      yield await htmlReport(analysis);
      break;
    case 'predictions':
      yield* predictionsCsv(analysis);
      break;
    case 'weights':
      yield* weightsCsv(analysis);
      break;
    case 'model':
      if (!analysis.model) throw new InputError('This analysis fitted no model, so there is none to export.');
      yield `${JSON.stringify(analysis.model)}\n`;
  }
}

/** The file appears whole or not at all, and never in place of one of `inputPaths`. */
export function writeExport(
  analysis: Analysis,
  kind: ExportKind,
  path: string,
  inputPaths: string[] = [],
): Promise<void> {
  return writeWhole([{ path, chunks: exportChunks(analysis, kind) }], inputPaths);
}

/** Writes every export that applies into `folder`, and gives their names. */
export async function writeExports(
  analysis: Analysis,
  folder: string,
  inputPaths: string[],
): Promise<string[]> {
  const kinds = (Object.keys(EXPORT_FILES) as ExportKind[]).filter(
    (kind) => kind !== 'model' || analysis.model,
  );
  await writeWhole(
    kinds.map((kind) => ({ path: join(folder, EXPORT_FILES[kind]), chunks: exportChunks(analysis, kind) })),
    inputPaths,
  );
  return kinds.map((kind) => EXPORT_FILES[kind]);
}

async function htmlReport({ report }: Analysis): Promise<string> {
  const asset = (name: string): Promise<string> => readFile(join(__dirname, name), 'utf8');
  const [script, style] = await Promise.all([asset('report.js'), asset('report.css')]).catch(
    (cause: unknown) => {
      throw new Error('The installation lacks the script or styles of the HTML report.', { cause });
    },
  );
  return renderHtmlReport(report, { script, style });
}

function predictionsCsv({ dataset, rows: { predictions, supported } }: Analysis): AsyncGenerator<string> {
  return sideCsv(dataset, 'test', ['prediction', 'lower', 'upper', 'supported'], ',-inf,inf,false', (row) => {
    const values = predictions
      ? [predictions.value[row], predictions.lower[row], predictions.upper[row]]
      : [NaN, -Infinity, Infinity];
    return `${values.map(numberCell).join(',')},${supported[row] ? 'true' : 'false'}`;
  });
}

function weightsCsv({ dataset, rows }: Analysis): AsyncGenerator<string> {
  return sideCsv(dataset, 'train', ['weight'], '0', (row) => numberCell(rows.trainWeights[row]));
}

/** One row for each row of a side's file. Those that the side did not use, as in a split, get `unused`. */
async function* sideCsv(
  dataset: Dataset,
  side: Side,
  names: string[],
  unused: string,
  cellsOf: (usedRow: number) => string,
): AsyncGenerator<string> {
  const { lines, fileRow } = dataset.origins[side];
  const id = dataset.columns.find(({ name, present }) => name === dataset.id && present[side]);
  const ids = id ? { name: id.name, values: await dataset.readIds(side) } : null;
  const used = usedIndices(lines.length, fileRow);
  yield* joinableCsv({ lines, ids }, names, (row) => (used[row] < 0 ? unused : cellsOf(used[row])));
}
