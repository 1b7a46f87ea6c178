import type { Role } from '../../../src/core/table/dataset';
import { predictionsOf, type Options, type OptionsInput } from '../../../src/core/options';
import type { PartialReport } from '../../../src/core/report/report';

export const WEIGHT_COLUMN = 'column:';

/** Whether a prediction is that column, or a pattern such as `p_*` that takes it for one of the classes. */
function takesColumn(prediction: string, name: string, classes: string[]): boolean {
  return prediction === name || classes.some((label) => prediction.split('*').join(label) === name);
}

/** One model is stored as its name, as in a saved analysis. */
export function predictionOption(names: string[]): OptionsInput['prediction'] {
  return names.length > 1 ? names : names.at(0);
}

/** The change of options that gives a column one role, and takes from it any other. */
export function withRole(
  options: Options,
  report: PartialReport | null,
  name: string,
  role: Role,
): Partial<OptionsInput> {
  const listed = (names: string[], among: boolean): string[] =>
    names.filter((other) => other !== name).concat(among ? [name] : []);
  const change: Partial<OptionsInput> = {
    ignore: listed(options.ignore, role === 'ignored'),
    include: listed(options.include, role === 'input'),
  };
  const was = report?.columns.find((column) => column.name === name)?.role;

  if (role === 'target') change.target = name;
  else if (options.target === name || was === 'target') change.target = null;

  if (role === 'group') change.group = name;
  else if (options.group === name || was === 'group') change.group = null;

  if (role === 'weight') change.weights = WEIGHT_COLUMN + name;
  else if (options.weights === WEIGHT_COLUMN + name) change.weights = undefined;

  const predictions = predictionsOf(options);
  const others = predictions.filter((one) => !takesColumn(one, name, report?.classes?.names ?? []));
  if (role === 'prediction') change.prediction = predictionOption([...others, name]);
  else if (others.length < predictions.length) change.prediction = predictionOption(others);

  if (options.along === name && role !== 'input') change.along = undefined;
  return change;
}
