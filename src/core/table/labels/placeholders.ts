// What stands where a label is still unknown: -1, 999, "pending".
import { type DraftFinding, hint } from '../../findings';
import { listWords, plural, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { indicesWhere, sharedFloat64 } from '../../numeric/buffers';
import { seededRandom } from '../../numeric/random';
import { type Outcome, UNSEEN_CLASS } from '../outcome';
import { classFinder } from '../roles/classes';

const PLACEHOLDER_WORD =
  /^(pending|awaiting\b.*|(in|under) (review|progress)|un(known|labell?ed|decided|resolved|determined|sure|clear)|not (yet\b.*|known|available|labell?ed)|no label|tb[acd]|to ?do|withheld|hidden|skip(ped)?|none|-)$/i;
const PLACEHOLDER_NUMBER = /^(-1|-100|-9+|9{2,})$/;
/** Fewer equal labels than this may be measurements. */
const FEWEST_REPEATS = 3;
const FEWEST_ALIKE = 10;

export const isPlaceholderWord = (text: string): boolean =>
  PLACEHOLDER_WORD.test(text.replace(/[\s_-]+(?=\w)/g, ' '));

/** Which of the labels that are of no training class stand for none at all. */
function amongClasses(
  { classes }: Outcome,
  values: Float64Array,
  textOf: (at: number) => string,
): Uint32Array {
  const unseen = indicesWhere(values.length, (at) => values[at] === UNSEEN_CLASS);
  if (!classes || unseen.length === 0) return unseen;
  const isYesOrNo =
    classes.names.length === 2 && ['true', 'false'].every((truth) => classFinder(classes)(truth) >= 0);
  const isOneText =
    unseen.length >= FEWEST_ALIKE &&
    !values.some((value) => value >= 0) &&
    new Set(Array.from(unseen, textOf)).size === 1;
  return unseen.filter((at) => {
    const text = textOf(at);
    const isWord = Number.isNaN(Number(text));
    return (
      isOneText ||
      isPlaceholderWord(text) ||
      PLACEHOLDER_NUMBER.test(String(Number(text))) ||
      (isWord && (isYesOrNo || classes.values !== null))
    );
  });
}

/** A number that every label repeats, or a code that repeats outside the training labels' range. */
function amongNumbers({ labels: { train } }: Outcome, values: Float64Array): Uint32Array {
  const first = values.find((value) => !Number.isNaN(value));
  if (first === undefined) return new Uint32Array();
  const known = indicesWhere(values.length, (at) => !Number.isNaN(values[at]));
  if (known.length >= FEWEST_ALIKE && known.every((at) => values[at] === first) && !train.includes(first))
    return known;
  const [low, high] = [train.reduce((a, b) => Math.min(a, b)), train.reduce((a, b) => Math.max(a, b))];
  const counts = new Map<number, number>();
  for (const value of values)
    if (value < low || value > high) counts.set(value, (counts.get(value) ?? 0) + 1);
  // Labels that have truly moved beyond the range spread over many values there.
  const isCode = (value: number): boolean => PLACEHOLDER_NUMBER.test(String(value));
  const commonest = [...counts].reduce(
    (most, [value, count]) => (isCode(value) ? most : Math.max(most, count)),
    0,
  );
  const codes = [...counts].flatMap(([value, count]) =>
    isCode(value) && count >= FEWEST_REPEATS * Math.max(1, commonest) ? value : [],
  );
  return known.filter((at) => codes.includes(values[at]));
}

/**
 * `values` are labels as in `Outcome.labels`. Gives them without the placeholders, and findings on those and on
 * the classes that training lacks, each `at` its first label.
 */
export function withoutPlaceholders(
  outcome: Outcome,
  values: Float64Array,
  textOf: (at: number) => string,
): { values: Float64Array; findings: DraftFinding<number>[] } {
  const placeholders = outcome.classes
    ? amongClasses(outcome, values, textOf)
    : amongNumbers(outcome, values);
  const textsOf = (all: Uint32Array): string[] => [...new Set(Array.from(all, textOf))];
  const findings: DraftFinding<number>[] = [];
  if (placeholders.length === 0 && !(outcome.classes && values.includes(UNSEEN_CLASS)))
    return { values, findings };
  const kept = sharedFloat64(values.length);
  kept.set(values);
  if (placeholders.length > 0) {
    for (const at of placeholders) kept[at] = NaN;
    const texts = textsOf(placeholders);
    const message = `${listWords(texts.map(quoteCell))} in ${quoteColumn(outcome.name)} ${texts.length === 1 ? 'is' : 'are'} taken to mean that the label is not known, so ${plural(placeholders.length, 'test row counts', 'test rows count')} as unlabelled.`;
    findings.push({ code: 'placeholder-labels', severity: 'warning', message, at: placeholders[0] });
  }
  const unseen = outcome.classes ? indicesWhere(kept.length, (at) => kept[at] === UNSEEN_CLASS) : [];
  if (unseen.length > 0) {
    const texts = textsOf(Uint32Array.from(unseen));
    // From its name alone, so that one class has one number in every file.
    const numbers = new Map(
      texts.map((text) => [text, UNSEEN_CLASS - seededRandom(0, text.toLowerCase())()]),
    );
    for (const at of unseen) kept[at] = numbers.get(textOf(at)) ?? UNSEEN_CLASS;
    findings.push({
      code:
        2 * unseen.length > kept.filter((value) => !Number.isNaN(value)).length &&
        unseen.length >= FEWEST_ALIKE
          ? 'suspect-labels'
          : 'unseen-class',
      severity: 'warning',
      message: `No training row has the class ${listWords(texts.map(quoteCell))}, so the predictions for ${plural(unseen.length, 'test row')} with such a label count as wrong. If it means that the label is not known, count it as missing.`,
      hints: [hint('missing', [`${outcome.name}=${texts[0]}`])],
      at: unseen[0],
    });
  }
  return { values: kept, findings };
}
