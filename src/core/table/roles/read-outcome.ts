// Whether the target is a number to predict, a class, or neither.
import { type DraftFinding, type Fix, hint, type Hint } from '../../findings';
import { formatCount, listWords, plural, quoteColumn } from '../../format';
import { isMissing, parseNumber } from '../../formats/numbers';
import { quoteCell } from '../../formats/wording';
import { indicesWhere } from '../../numeric/buffers';
import { DECIMAL_MARKS, type Options } from '../../options';
import { InputError } from '../../runtime/errors';
import { perSide } from '../../sides';
import { isPlaceholderWord, withoutPlaceholders } from '../labels/placeholders';
import { cellText } from '../cells/cell-text';
import { classIndices, countClasses, type CountedClasses, MOST_CLASSES, withClasses } from './classes';
import type { CategoryColumn, DataColumn, NumberColumn } from '../dataset';
import type { JoinedColumn } from '../columns/join';
import type { Outcome } from '../outcome';
import { classesBeyond } from '../predictions/model-classes';
import type { PredictionColumns } from '../predictions/prediction-columns';
import { areDistinctWholes, countsRows, isCounterName, isIdName, levelSpread } from './identifiers';

/** Ratings, grades and digits have at most this many values. */
const FEW_VALUES = 12;
/** A class with fewer rows than folds is missing from some of them. */
const FEWEST_CLASS_ROWS = 5;
/** Below this many one-row values, a table is too small to call its target an id. */
const FEWEST_LONE_VALUES = 8;

const CLASSIFY: Fix = { title: 'Classify the target', options: { task: 'classification' } };

type Given = PredictionColumns<DataColumn>[];

interface ReadOutcome {
  /** Its positive class is still open. */
  outcome: Outcome | null;
  findings: DraftFinding[];
}

/** Its message is a cause, with no full stop. */
type Obstacle = Pick<DraftFinding, 'code' | 'message'>;

const onHeader = ({ name }: DataColumn): Pick<DraftFinding, 'at' | 'columns'> => ({
  columns: [name],
  at: { side: 'train', column: name },
});

function asRegression(target: NumberColumn, task: Options['task']): ReadOutcome {
  const { name, values } = target;
  const outcome = { task: 'regression', name, labels: values, classes: null } as const;
  const isId =
    (isIdName(name) && areDistinctWholes(values.train, 1)) ||
    (isCounterName(name) && countsRows(values.train));
  if (isId) {
    const message = `The target ${quoteColumn(name)} looks like an id: every row has its own whole number. Check that it is the column to predict.`;
    return {
      outcome,
      findings: [
        { code: 'id-target', severity: 'warning', message, hints: [hint('target')], ...onHeader(target) },
      ],
    };
  }
  const few = task === 'auto' ? (countClasses(target, FEW_VALUES)?.values ?? []) : [];
  const recur = values.train.length >= FEWEST_CLASS_ROWS * few.length;
  if (few.length < 3 || !recur || !few.every(Number.isInteger)) return { outcome, findings: [] };
  const message = `The target ${quoteColumn(name)} has only ${few.length} values and is predicted as a number; if they name classes, you can classify it.`;
  const finding: DraftFinding = {
    code: 'few-valued-target',
    severity: 'info',
    message,
    fix: CLASSIFY,
    hints: [hint('task', 'classification')],
    ...onHeader(target),
  };
  return { outcome, findings: [finding] };
}

/** Why the target's values cannot be classes. */
function obstacle({ names, counts }: CountedClasses, name: string): Obstacle | null {
  const target = `The target ${quoteColumn(name)}`;
  if (names.length < 2) {
    const message = `${target} is ${quoteCell(names[0])} in every training row, and a classifier needs two classes`;
    return { code: 'one-class', message };
  }
  const lone = counts.filter((count) => count === 1).length;
  if (lone < FEWEST_LONE_VALUES || 2 * lone <= counts.reduce((a, b) => a + b)) return null;
  const message = `${target} has ${formatCount(lone)} values that only one row holds, so it is an id or a measurement rather than a class`;
  return { code: 'id-target', message };
}

/** A word in a column that holds numbers in most rows, which may be measurements rather than classes. */
function wordAmongNumbers(target: CategoryColumn): string | undefined {
  const isWord = target.levels.map((level) =>
    DECIMAL_MARKS.every((mark) => Number.isNaN(parseNumber(level, mark))),
  );
  const codes = target.codes.train;
  const words = indicesWhere(codes.length, (row) => isWord[codes[row]]);
  if (words.length === 0 || 2 * words.length >= codes.length || levelSpread(target).distinct < 3)
    return undefined;
  return target.levels[codes[words[0]]];
}

function classFindings(target: DataColumn, { names, counts }: CountedClasses): DraftFinding[] {
  const findings: DraftFinding[] = [];
  const rare = [...names.keys()].filter((k) => counts[k] > 0 && counts[k] < FEWEST_CLASS_ROWS);
  if (rare.length > 0) {
    const listed = listWords(rare.map((k) => `${quoteCell(names[k])} (${plural(counts[k], 'row')})`));
    const message = `The target ${quoteColumn(target.name)} has too few training rows to learn or judge ${listed}; check the spelling, or merge rare classes.`;
    findings.push({ code: 'rare-class', severity: 'warning', message, ...onHeader(target) });
  }
  const absent = names.filter((_, k) => counts[k] === 0);
  if (absent.length > 0) {
    const message = `Your model predicts the class ${listWords(absent.map(quoteCell))}, which no training row has, so the forecast cannot tell how often it is right about that.`;
    findings.push({ code: 'unseen-class', severity: 'warning', message, ...onHeader(target) });
  }
  const placeholder =
    names.length > 2 ? names.find((name) => isPlaceholderWord(name) && name.length > 4) : undefined;
  if (placeholder !== undefined) {
    findings.push({
      code: 'placeholder-labels',
      severity: 'warning',
      message: `The target ${quoteColumn(target.name)} has the class ${quoteCell(placeholder)}; if that means that the label is not known, count it as missing.`,
      hints: [hint('missing', [`${target.name}=${placeholder}`])],
      ...onHeader(target),
    });
  }
  return findings;
}

/** Spellings in two letter cases are one class, which is wrong for the letters a and A. Yes and YES are plain. */
function caseFindings({ data, train, cells }: JoinedColumn): DraftFinding[] {
  const own = train && cells.get(train);
  const spellings = own && 'levels' in own ? [...new Set(own.levels?.map((level) => level.trim()))] : [];
  const doubtful = spellings.filter((level) => !/^(yes|no|true|false)$/i.test(level) && !isMissing(level));
  const byLetters = new Map<string, string[]>();
  for (const level of doubtful)
    byLetters.set(level.toLowerCase(), [...(byLetters.get(level.toLowerCase()) ?? []), level]);
  const alike = [...byLetters.values()].find(({ length }) => length > 1);
  if (!alike) return [];
  const message = `${listWords(alike.map(quoteCell))} in ${quoteColumn(data.name)} differ only in letter case, and count as one class; if they are not, give them other names.`;
  return [{ code: 'merged-classes', severity: 'warning', message, ...onHeader(data) }];
}

/** `task` is `auto` only where no option has settled it. */
function outcomeOf(
  target: DataColumn,
  joined: JoinedColumn,
  task: Options['task'],
  given: Given,
): ReadOutcome {
  const { name } = target;
  const without = (
    { code, message: cause }: Obstacle,
    remedy = '',
    fix?: Fix,
    hints?: Hint[],
  ): ReadOutcome => {
    if (task !== 'auto') throw new InputError(`${cause}.${remedy}`, { hints });
    const message = `${cause}, so only the shift is analysed.${remedy}`;
    return {
      outcome: null,
      findings: [{ code, severity: 'warning', message, fix, hints, ...onHeader(target) }],
    };
  };
  if (target.type === 'date')
    return without({
      code: 'text-target',
      message: `The target ${quoteColumn(name)} holds dates, not numbers or classes`,
    });
  if ('values' in target) {
    const isTwoValued =
      task === 'auto' && target.values.train.length > 2 && countClasses(target, 2)?.names.length === 2;
    if (task !== 'classification' && !isTwoValued) return asRegression(target, task);
  } else if (task !== 'classification') {
    const word = joined.givenType === 'category' ? undefined : wordAmongNumbers(target);
    if (word !== undefined) {
      const cause = `The target ${quoteColumn(name)} mixes numbers with words such as ${quoteCell(word)}`;
      const remedy = ` You can count the words as missing or take every value as a class.`;
      const hints = [hint('types', [{ column: name, type: 'number' }]), hint('task', 'classification')];
      return without({ code: 'text-target', message: cause }, remedy, CLASSIFY, hints);
    }
    if (task === 'regression')
      return without({
        code: 'text-target',
        message: `A regression needs numbers, but the target ${quoteColumn(name)} holds text`,
      });
  }
  const own = joined.hasTooManyLevels ? null : countClasses(target);
  if (!own) {
    const cause = `The target ${quoteColumn(name)} has over ${formatCount(MOST_CLASSES)} different values, too many to be classes`;
    return without({ code: 'id-target', message: cause });
  }
  const refusal = obstacle(own, name);
  if (refusal) return without(refusal);
  const classes = withClasses(own, classesBeyond(given, target, own));
  const labels = perSide((side) => classIndices(target, side, classes));
  const { names, values } = classes;
  return {
    outcome: { task: 'classification', name, labels, classes: { names, values, positive: null } },
    findings: [...classFindings(target, classes), ...caseFindings(joined)],
  };
}

export function readOutcome(
  target: DataColumn,
  joined: JoinedColumn,
  task: Options['task'],
  given: Given,
): ReadOutcome {
  const { outcome, findings } = outcomeOf(target, joined, task, given);
  if (!outcome) return { outcome, findings };
  const known = withoutPlaceholders(outcome, outcome.labels.test, (row) => cellText(target, 'test', row));
  const onLabels = known.findings.map(({ at: row, ...finding }): DraftFinding => ({
    ...finding,
    at: { side: 'test', row, column: target.name },
  }));
  return {
    outcome: { ...outcome, labels: { ...outcome.labels, test: known.values } },
    findings: [...findings, ...onLabels],
  };
}
