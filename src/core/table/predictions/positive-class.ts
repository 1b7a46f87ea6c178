// With two classes: which one a column of scores speaks of, and which one is positive.
import { listWords, quoteColumn } from '../../format';
import { hint } from '../../findings';
import { quoteCell } from '../../formats/wording';
import { mean, variance } from '../../numeric/summary';
import { InputError } from '../../runtime/errors';
import { classFinder, conventionalPositive } from '../roles/classes';
import { type Classes, UNSEEN_CLASS } from '../outcome';

/** Standard errors by which the scores must favour a class before that overrules convention. */
export const CLEAR_LEAN = 3;

// Not `pred_1` or `model_0`, which are as likely to number the models.
const CHANCE = String.raw`(?:(?:y|oof|pred|predict|predicted)[\s_.-]*)?(?:p|pr|prob|probs|proba|probability|score|logit)`;
const NAMING_FORMS = [
  new RegExp(String.raw`^${CHANCE}[\s_.:=](?:(?:of|class)[\s_.])?(.+)$`, 'i'),
  new RegExp(String.raw`^${CHANCE}\s*[([](?:[^=]+=)?(.+)[)\]]$`, 'i'),
  new RegExp(String.raw`^(.+?)[\s_.]${CHANCE}$`, 'i'),
  /^(?:\.pred_|prob|proba)(.+)$/i,
];

/** The class in a column's name, as in `p_yes`, `P(yes)` or `yes_prob`. */
export function classNamedBy(name: string, classes: Classes): number | undefined {
  // `y` is also a way to write yes.
  const stems = NAMING_FORMS.flatMap((form) => form.exec(name)?.[1] ?? []).filter(
    (stem) => stem !== 'y' || classes.names.includes(stem),
  );
  const found = stems.map(classFinder(classes)).find((k) => k !== UNSEEN_CLASS);
  return found ?? (classes.names.includes(name) ? classes.names.indexOf(name) : undefined);
}

/** How many standard errors the mean score in the rows of class `k` lies above that in the others. */
export function leanTo(k: number, scores: Float64Array, labels: Float64Array): number {
  const [own, others] = [true, false].map((is) => scores.filter((_, row) => (labels[row] === k) === is));
  const error = Math.sqrt(variance(scores) * (1 / own.length + 1 / others.length));
  return (mean(own) - mean(others)) / error || 0;
}

/** The class that a column's values point to, where its name and the options are silent. */
export function classScoredBy(scores: Float64Array, labels: Float64Array, classes: Classes): number {
  const lean = leanTo(1, scores, labels);
  const favoured = Number(lean >= 0);
  return Math.abs(lean) > CLEAR_LEAN ? favoured : (conventionalPositive(classes) ?? favoured);
}

export function givenPositive(text: string, classes: Classes, target: string): number {
  const { names } = classes;
  const hints = [hint('positive')];
  if (names.length > 2)
    throw new InputError(`A positive class is one of two, but ${quoteColumn(target)} has ${names.length}.`, {
      hints,
    });
  const positive = classFinder(classes)(text);
  if (positive !== UNSEEN_CLASS) return positive;
  throw new InputError(
    `${quoteColumn(target)} has no class ${quoteCell(text)} to take as positive; it has ${listWords(names.map(quoteCell))}.`,
    { hints },
  );
}

/** With nothing else to go by: true, yes or the larger number, or else the rarer class. */
export function defaultPositive(classes: Classes, labels: Float64Array): number {
  return conventionalPositive(classes) ?? Number(mean(labels) <= 0.5);
}
