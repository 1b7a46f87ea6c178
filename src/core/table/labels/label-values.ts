// From labels as they were written to the numbers and classes that they stand for.
import type { Finding } from '../../findings';
import { formatCount, formatPercent, plural, quoteColumn } from '../../format';
import { isListed } from '../../formats/cell-meanings';
import { spellingsFor } from '../../formats/missing-spellings';
import { isMissing, parseNumber } from '../../formats/numbers';
import { quoteCell } from '../../formats/wording';
import { indicesWhere, pick } from '../../numeric/buffers';
import { type Outcome, UNSEEN_CLASS } from '../outcome';
import { classFinder } from '../roles/classes';
import type { WrittenLabel } from './label-file';
import { withoutPlaceholders } from './placeholders';

/** The chance, at the training rows' shares, below which equal labels are no sample of the rows. */
const IMPLAUSIBLE = 1e-6;
const FEWEST_ALIKE = 5;

/** NaN for a gap, and undefined for text that should have been a number. */
export function labelReader(
  { classes, name }: Outcome,
  missing: string[],
): (label: WrittenLabel) => number | undefined {
  const [find, spellings] = [classes && classFinder(classes), spellingsFor(name, missing)];
  return ({ text, number }) => {
    const index = find?.(text);
    if (index !== undefined && index !== UNSEEN_CLASS) return index;
    if (isMissing(text) || isListed(text, spellings)) return NaN;
    return (
      index ??
      [number ?? parseNumber(text, 'point'), number ?? parseNumber(text, 'comma')].find(Number.isFinite)
    );
  };
}

/** As in `Outcome.labels`, with NaN where a label says nothing. */
export function labelValues(
  labels: WrittenLabel[],
  outcome: Outcome,
  missing: string[],
): { values: Float64Array; findings: Finding[] } {
  const read = labels.map(labelReader(outcome, missing));
  const { values, findings: drafts } = withoutPlaceholders(
    outcome,
    Float64Array.from(read, (value) => value ?? NaN),
    (at) => labels[at].text,
  );
  const findings = drafts.map(({ at = 0, ...finding }): Finding => ({ ...finding, ...labels[at].place }));
  const unreadable = labels.filter((_, at) => read[at] === undefined);
  if (unreadable.length > 0) {
    const message = `Left out ${plural(unreadable.length, 'label')}, such as ${quoteCell(unreadable[0].text)}, since ${quoteColumn(outcome.name)} needs a number.`;
    findings.push({ code: 'unreadable-label', severity: 'warning', message, ...unreadable[0].place });
  }
  return { values, findings };
}

/** Labels that are all the same, as in a list of the frauds alone or a column filled with 0. */
export function allAlike(
  values: Float64Array,
  { labels: { train }, classes }: Outcome,
  areUsed: boolean,
): Finding | undefined {
  const known = pick(
    values,
    indicesWhere(values.length, (i) => !Number.isNaN(values[i])),
  );
  if (known.length < FEWEST_ALIKE || known.some((value) => value !== known[0]) || (classes && known[0] < 0))
    return undefined;
  const share = train.filter((value) => value === known[0]).length / train.length;
  if (Math.max(share, 1 / train.length) ** known.length > IMPLAUSIBLE) return undefined;
  const alike = `All ${formatCount(known.length)} test labels are ${classes ? `of one class, ${quoteCell(classes.names[known[0]])}` : `the same number, ${known[0]}`}, which ${formatPercent(share)} of the training rows have`;
  const message = areUsed
    ? `${alike}; check that it does not stand for "not known".`
    : `${alike}, so they cannot stand for the other rows and are not used. If a row with no label is of another class, give it that label.`;
  return { code: 'suspect-labels', severity: 'warning', message };
}
