// The test rows' labels, from every source. They stand apart from the dataset, so that a new one refits nothing.
import { type Finding, hint } from '../../findings';
import { plural, quoteColumn } from '../../format';
import { isMissing, parseNumber } from '../../formats/numbers';
import type { Source } from '../../formats/source';
import { quoteCell } from '../../formats/wording';
import { sharedFloat64 } from '../../numeric/buffers';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import { classFinder } from '../roles/classes';
import type { Dataset } from '../dataset';
import type { LoadContext } from '../files';
import { type GivenLabel, readLabelFile } from './label-file';
import { type Outcome, UNSEEN_CLASS } from '../outcome';
import { unseenClass } from '../roles/read-outcome';
import { heldRowFinder, usedIndices } from '../rows/row-origins';

interface TestLabels {
  /** For each test row used, as in `Outcome.labels`. */
  labels: Float64Array;
  findings: Finding[];
}

/** NaN for a gap, and undefined for text that should have been a number. */
function labelReader(
  { classes, name }: Outcome,
  missing: string[],
): (label: GivenLabel) => number | undefined {
  const find = classes && classFinder(classes);
  return ({ text, value }) => {
    const index = find?.(text);
    if (index !== undefined && index !== UNSEEN_CLASS) return index;
    if (isMissing(text) || missing.includes(text) || missing.includes(`${name}=${text}`)) return NaN;
    return (
      index ??
      [value ?? parseNumber(text, 'point'), value ?? parseNumber(text, 'comma')].find(Number.isFinite)
    );
  };
}

function overlay(outcome: Outcome, sources: GivenLabel[][], missing: string[]): TestLabels {
  const labels = sharedFloat64(outcome.labels.test.length);
  labels.set(outcome.labels.test);
  const read = labelReader(outcome, missing);
  const [unmatched, unreadable, unseen]: GivenLabel[][] = [[], [], []];
  for (const given of sources) {
    const seen = new Set<number>();
    for (const label of given) {
      const value = read(label);
      if (value === undefined) unreadable.push(label);
      if (value === undefined || Number.isNaN(value)) continue;
      const { file, line } = label.place;
      if (file !== undefined && seen.has(label.row) && labels[label.row] !== value)
        throw new InputError(
          `Line ${line} of ${file} gives a second, different label to one test row.`,
          label.place,
        );
      if (label.row < 0) unmatched.push(label);
      else labels[label.row] = value;
      if (label.row >= 0) seen.add(label.row);
      if (label.row >= 0 && outcome.classes && value === UNSEEN_CLASS) unseen.push(label);
    }
  }
  const findings: Finding[] = [];
  if (unmatched.length > 0) {
    const message = `Left out ${plural(unmatched.length, 'label')} whose id or \`row\` is not that of a test row in use.`;
    findings.push({ code: 'unmatched-labels', severity: 'warning', message, ...unmatched[0].place });
  }
  if (unreadable.length > 0) {
    const message = `Left out ${plural(unreadable.length, 'label')}, such as ${quoteCell(unreadable[0].text)}, since ${quoteColumn(outcome.name)} needs a number.`;
    findings.push({ code: 'unreadable-label', severity: 'warning', message, ...unreadable[0].place });
  }
  if (unseen.length > 0)
    findings.push({ ...unseenClass(unseen.map(({ text }) => text)), ...unseen[0].place });
  return { labels, findings };
}

/** The test file's own labels, overlaid by those of `source` and then by the ones entered singly. */
export async function loadTestLabels(
  dataset: Dataset,
  source: Source | undefined,
  options: Pick<Options, 'enteredLabels' | 'missing' | 'target'>,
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
  if (!source && options.enteredLabels.length === 0) return { labels: outcome.labels.test, findings: [] };
  const fromFile = source
    ? await cache.get('test-labels-file', [dataset, source.version, source.name], () =>
        readLabelFile(source, dataset, outcome, { executor }),
      )
    : [];
  const used = usedIndices(origins.test);
  const heldRow = heldRowFinder(origins.test);
  const entered = options.enteredLabels.map(({ row, label }) => ({
    row: heldRow(row) in used ? used[heldRow(row)] : -1,
    text: label.trim(),
    place: {},
  }));
  return overlay(outcome, [fromFile, entered], options.missing);
}
