// The test rows' labels, from every source. They stand apart from the dataset, so that a new one refits nothing.
import { type Finding, hint } from '../../findings';
import type { Source } from '../../formats/source';
import { sharedFloat64 } from '../../numeric/buffers';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import type { Dataset } from '../dataset';
import type { LoadContext } from '../files';
import type { Outcome } from '../outcome';
import { heldRowFinder, usedIndices } from '../rows/row-origins';
import { type FileLabels, joinLabelFiles, unmatchedLabels } from './file-labels';
import { allAlike, labelValues } from './label-values';

interface TestLabels {
  /** For each test row used, as in `Outcome.labels`. */
  labels: Float64Array;
  findings: Finding[];
}

/** The files' labels over the test file's own. Labels of one class alone would bias every metric. */
function overlaid(outcome: Outcome, files: FileLabels | undefined): TestLabels {
  const labels = sharedFloat64(outcome.labels.test.length);
  labels.set(outcome.labels.test);
  files?.labels.forEach((value, row) => {
    if (!Number.isNaN(value)) labels[row] = value;
  });
  const areUsed = files?.isWorkList === true || (outcome.classes !== null && !labels.includes(NaN));
  const alike = allAlike(labels, outcome, areUsed);
  if (alike && !areUsed) labels.fill(NaN);
  return { labels, findings: [...(files?.findings ?? []), ...(alike ? [alike] : [])] };
}

/** The test file's own labels, overlaid by those of `source` and then by the ones entered singly. */
export async function loadTestLabels(
  dataset: Dataset,
  source: Source | undefined,
  options: Pick<Options, 'enteredLabels' | 'missing' | 'target' | 'id'>,
  { executor, cache }: Pick<LoadContext, 'executor' | 'cache'>,
): Promise<TestLabels> {
  const { outcome, origins, files } = dataset;
  if (!outcome) {
    if (source && options.target !== null && !dataset.target)
      throw new InputError(`${source.name} holds test labels, but there is no target: name it.`, {
        hints: [hint('target')],
      });
    return { labels: sharedFloat64(files.test.rows).fill(NaN), findings: [] };
  }
  const fromFiles =
    source &&
    (await cache.get('test-labels-file', [dataset, source.version, source.name], () =>
      joinLabelFiles(source, dataset, outcome, options, { executor }),
    ));
  const { labels, findings } = overlaid(outcome, fromFiles);
  if (options.enteredLabels.length === 0) return { labels, findings };
  const [used, heldRow] = [usedIndices(origins.test), heldRowFinder(origins.test)];
  const rows = options.enteredLabels.map(({ row }) => (heldRow(row) in used ? used[heldRow(row)] : -1));
  const written = options.enteredLabels.map(({ label }) => ({ text: label.trim(), place: {} }));
  const entered = labelValues(written, outcome, options.missing);
  entered.values.forEach((value, at) => {
    if (rows[at] >= 0 && !Number.isNaN(value)) labels[rows[at]] = value;
  });
  const unmatched = unmatchedLabels(written.filter((_, at) => rows[at] < 0));
  return { labels, findings: [...findings, ...unmatched, ...entered.findings] };
}
