import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Analysis } from '../core/service/analysis';
import { InputError } from '../core/runtime/errors';
import type { ExportKind } from '../protocol';
import { htmlOfReport } from './html-pages';
import { holdsLabels } from './labelled-file';
import { isForeign, SIGNATURES } from './own-files';
import { predictionsCsv, toLabelCsv, weightsCsv } from './row-tables';
import { writeWhole } from './write-whole';

export const EXPORT_FILES: Record<ExportKind, string> = {
  report: 'report.json',
  html: 'report.html',
  predictions: 'predictions.csv',
  weights: 'weights.csv',
  model: 'model.json',
  toLabel: 'to-label.csv',
};

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export async function* exportChunks(analysis: Analysis, kind: ExportKind): AsyncGenerator<string> {
  switch (kind) {
    case 'report':
      yield jsonText(analysis.report);
      break;
    case 'html':
      yield await htmlOfReport(analysis.report);
      break;
    case 'predictions':
      yield* predictionsCsv(analysis);
      break;
    case 'weights':
      yield* weightsCsv(analysis);
      break;
    case 'toLabel':
      yield* toLabelCsv(analysis);
      break;
    case 'model':
      if (!analysis.model) throw new InputError('This analysis fitted no model, so there is none to export.');
      yield `${JSON.stringify(analysis.model)}\n`;
  }
}

/** For a path that a dialog has confirmed. It never replaces one of `inputPaths`, or the user's labels. */
export async function writeExport(
  analysis: Analysis,
  kind: ExportKind,
  path: string,
  inputPaths: string[] = [],
): Promise<void> {
  if (kind === 'toLabel' && (await holdsLabels(path, analysis.dataset.target?.name)))
    throw new InputError(`${path} holds labels or other work, which would be lost; choose another name.`);
  await writeWhole([{ path, chunks: exportChunks(analysis, kind) }], inputPaths);
}

async function isInUse(path: string, target: string | undefined, inputPaths: string[]): Promise<boolean> {
  const [own, ...inputs] = await Promise.all(
    [path, ...inputPaths].map((each) => realpath(each).catch(() => null)),
  );
  return (
    own !== null &&
    (inputs.includes(own) || (await holdsLabels(path, target)) || isForeign(path, SIGNATURES.toLabel))
  );
}

/** Writes every export that applies into `folder`, and gives their names. A to-label.csv in use is left as it is. */
export async function writeExports(
  analysis: Analysis,
  folder: string,
  inputPaths: string[],
  checkpoint?: () => void,
): Promise<string[]> {
  const { model, rows, dataset } = analysis;
  const kinds: ExportKind[] = ['report', 'html', 'predictions', 'weights'];
  if (model) kinds.push('model');
  if (
    rows.labelOrder() &&
    !(await isInUse(join(folder, EXPORT_FILES.toLabel), dataset.target?.name, inputPaths))
  )
    kinds.push('toLabel');
  await writeWhole(
    kinds.map((kind) => ({
      path: join(folder, EXPORT_FILES[kind]),
      chunks: exportChunks(analysis, kind),
      signature: SIGNATURES[kind],
    })),
    inputPaths,
    checkpoint,
  );
  return kinds.map((kind) => EXPORT_FILES[kind]);
}
