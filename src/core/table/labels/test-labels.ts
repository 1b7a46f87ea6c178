// The test rows' labels, from every source. They stand apart from the dataset, so that a new one refits nothing.
import { type Finding, hint } from '../../findings';
import { plural } from '../../format';
import type { Source } from '../../formats/source';
import { sharedFloat64 } from '../../numeric/buffers';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import type { Dataset } from '../dataset';
import type { LoadContext } from '../files';
import type { Outcome } from '../outcome';
import { findLabelledRows, isForTarget } from './entered';
import { type FileLabels, joinLabelFiles } from './file-labels';
import { allAlike, labelValues } from './label-values';

interface TestLabels {
  /** For each test row used, as in `Outcome.labels`. */
  labels: Float64Array;
  /** The entered labels' texts, by test row used. */
  entered?: Map<number, string>;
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
  const { outcome, files } = dataset;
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
  const ours = options.enteredLabels.filter((label) => isForTarget(label, outcome.name));
  if (ours.length === 0) return { labels, findings };
  const rows = await findLabelledRows(dataset, ours);
  // A row's last label counts, even an empty one.
  const entered = new Map(
    rows.flatMap((row, at) => (row < 0 ? [] : [[row, ours[at].label.trim()] as const])),
  );
  for (const [row, text] of entered) if (text === '') entered.delete(row);
  const written = Array.from(entered.values(), (text) => ({ text, place: {} }));
  const read = labelValues(written, outcome, options.missing);
  [...entered.keys()].forEach((row, at) => {
    if (!Number.isNaN(read.values[at])) labels[row] = read.values[at];
  });
  const lost = ours.filter(({ label }, at) => rows[at] < 0 && label !== '').length;
  return { labels, entered, findings: [...findings, ...setAside(lost, files.test.file), ...read.findings] };
}

function setAside(count: number, file: string): Finding[] {
  const message = `Set aside ${plural(count, 'entered label')} whose row is not among the test rows in use from ${file}.`;
  return count > 0 ? [{ code: 'unmatched-labels', severity: 'warning', message }] : [];
}
