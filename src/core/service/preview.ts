import { inlineExecutor } from '../runtime/executor';
import { previewDataset } from '../table/load';
import type { Options } from '../options';
import type { PartialReport } from '../report/report';
import { compareColumns } from '../shift/columns/columns';
import { summarizeShift } from '../shift/overall';
import type { Sources } from '../formats/source';
import { dataReport, finishReport } from './publish';

/** Below this the whole files are read before a preview could be. */
const LARGE_BYTES = 24_000_000;

export function deservesPreview({ train, test }: Sources): boolean {
  return train.size + (test?.size ?? 0) > LARGE_BYTES;
}

/** A first verdict from a sample of the files; null where they cannot be sampled, which the real read will explain. */
export async function previewReport(sources: Sources, options: Options): Promise<PartialReport | null> {
  try {
    const dataset = await previewDataset(sources, options);
    const { columns } = await compareColumns(dataset, inlineExecutor);
    const shift = summarizeShift(dataset, columns, null, null);
    const data = { ...dataReport(dataset, options), sampling: [] };
    return finishReport({ data, columns, shift, findings: [], preview: true }, options);
  } catch {
    return null;
  }
}
