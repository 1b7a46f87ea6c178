// Questions about how predictions are judged.
import { formatNumber } from '../../core/format';
import { hasProbabilities } from '../../core/report/threshold-scale';
import { METRIC_BY_ID } from '../../core/metrics/catalog';
import { CONDITION, METRICS, type Options } from '../../core/options';
import { InputError } from '../../core/runtime/errors';
import type { PanelState } from '../../protocol';
import { type Ask, automatic, described, marking, typedNumber } from './ask';
import { type Choice, pick } from './pick';

const TASKS = described<Options['task']>({
  auto: ['Automatic', 'classes for a category, or for a number with two values'],
  regression: ['Regression', 'the target is an amount'],
  classification: ['Classification', 'each value of the target is a class'],
});
const SCALES = described<Options['predictionScale']>({
  same: ['The target itself', 'in its own units'],
  log: ['Its logarithm', 'your model was fitted to the log of the target'],
});
const WINDOWS = described<Options['window']>({
  all: ['All test rows', 'taken together'],
  last: ['The latest window', 'of the time column'],
});
const CONDITIONS = described({
  shift: ['Shift', 'the inputs have shifted'],
  data: ['Broken data', 'a column, many rows or many predictions are absent or unreadable'],
  unreliable: ['Unreliable forecast', 'the forecast should not be trusted'],
});

export const changeTask: Ask = async ({ options }) => ({
  task: await pick(
    { title: 'Task', placeholder: 'Is the target an amount or a class?' },
    marking(TASKS, options.task),
  ),
});

export const changeMetric: Ask = async ({ options, report }) => {
  const choices = METRICS.map((id) => METRIC_BY_ID[id])
    .filter(({ task }) => task === (report?.task ?? task))
    // Prices are set in the panel, and the top rows need two classes.
    .filter(({ id }) =>
      id === 'cost'
        ? options.cost !== undefined
        : id !== 'precision-at-top' || report?.classes?.positive !== null,
    )
    .map(({ id, name, better }) => ({
      label: name[0].toUpperCase() + name.slice(1),
      description: `${better === 'zero' ? 'nearer 0' : better} is better`,
      value: id,
    }));
  const question = { title: 'Metric', placeholder: 'Which metric leads the verdict?' };
  return {
    metric: await pick(question, marking([automatic('suits the target'), ...choices], options.metric)),
  };
};

/** A failed run has no classes to list, and the option may be why it failed. */
function twoClasses({ report, failure }: PanelState, what: string): string[] {
  const names = report?.classes?.names ?? [];
  if (names.length === 2 || failure) return names;
  throw new InputError(`Only a target with two classes has ${what}.`);
}

export const changePositive: Ask = async (state) => {
  const classes = twoClasses(state, 'a positive class').map((value) => ({ label: value, value }));
  const choices = marking(
    [automatic('by the names of the classes and the prediction'), ...classes],
    state.options.positive,
  );
  return {
    positive: await pick(
      { title: 'Positive class', placeholder: 'Which class is the positive one?' },
      choices,
    ),
  };
};

export const changeThreshold: Ask = async (state) => {
  twoClasses(state, 'a threshold');
  const { threshold } = state.options;
  const best = state.report?.classes?.bestThreshold;
  const choices: Choice<number | undefined>[] = [automatic('0.5 for probabilities')];
  if (threshold !== undefined && threshold !== best?.threshold)
    choices.push({ label: String(threshold), value: threshold });
  if (best) {
    const description = `best ${METRIC_BY_ID[best.metric].name} on the test rows`;
    choices.push({ label: formatNumber(best.threshold), description, value: best.threshold });
  }
  const isChance = hasProbabilities(state.report?.classes?.curves);
  const question = {
    title: 'Threshold',
    placeholder: `From which score on is a row positive? Choose or type one${isChance ? ', from 0 to 1' : ''}`,
  };
  return {
    threshold: await pick(
      question,
      marking(choices, threshold),
      typedNumber((value) => !isChance || (value >= 0 && value <= 1)),
    ),
  };
};

export const changePredictionScale: Ask = async ({ options }) => ({
  predictionScale: await pick(
    { title: 'Prediction scale', placeholder: 'What does your model predict?' },
    marking(SCALES, options.predictionScale),
  ),
});

/** Adds one condition, or takes one away. */
export const changeFailOn: Ask = async ({ options: { failOn } }) => {
  const named = (value: string): Choice<string> =>
    CONDITIONS.find((choice) => choice.value === value) ?? { label: value, value };
  const choices = [...new Set([...CONDITIONS.map(({ value }) => value), ...failOn])].map((value) => ({
    ...named(value),
    current: failOn.includes(value),
  }));
  const question = {
    title: 'When the saved analysis fails a pipeline',
    placeholder: 'Choose a condition to turn it on or off, or type a limit such as rmse>40',
  };
  const chosen = await pick(question, choices, (text) => {
    const condition = text.replace(/\s/g, '').toLowerCase();
    return CONDITION.test(condition) ? named(condition) : undefined;
  });
  return {
    failOn: failOn.includes(chosen) ? failOn.filter((value) => value !== chosen) : [...failOn, chosen],
  };
};

export const changeWindow: Ask = async ({ options }) => ({
  window: await pick(
    { title: 'Pipeline window', placeholder: 'Which test rows do the pipeline conditions judge?' },
    marking(WINDOWS, options.window),
  ),
});
