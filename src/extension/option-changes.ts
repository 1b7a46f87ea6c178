// Changes of options that keep them consistent: a column has one role at a time.
import { type ColumnType, type Options, type OptionsInput, predictionsOf } from '../core/options';
import { parseOptions } from '../core/parse-options';

export type OptionsChange = Partial<OptionsInput>;

/** Options that each name one column. */
const COLUMN_OPTIONS = ['target', 'time', 'along', 'group', 'sampleWeight', 'by'] as const;
/** Options that make sense only for the target, and the task, that they were chosen for. */
const TASK_OPTIONS = [
  'positive',
  'threshold',
  'metric',
  'cost',
  'top',
  'predictionScale',
  'targetTransform',
] as const;
/** Options that shape the ridge, and so ask for the ridge alone. */
const RIDGE_OPTIONS = ['basis', 'select', 'ridge', 'flattening', 'priorMean', 'posterior'] as const;

const without = (names: string[], dropped: (string | null | undefined)[]): string[] =>
  names.filter((name) => !dropped.includes(name));

/** One model stays a plain name, so that equal choices compare equal. */
export const asPrediction = (names: string[]): Options['prediction'] =>
  names.length > 1 ? names : names.at(0);

/** The options that `change` makes pointless. `target` is the one in use, where it was left to be found. */
function released(options: Options, change: OptionsChange, target = options.target): (keyof Options)[] {
  const differs = (name: 'target' | 'task', now: unknown): boolean =>
    change[name] !== undefined && now !== undefined && change[name] !== now;
  const names: (keyof Options)[] = [];
  // A fixed λ would leave the criterion nothing to choose.
  if ('select' in change) names.push('ridge');
  if (change.model === 'auto' || change.model === 'trees') names.push(...RIDGE_OPTIONS);
  if (options.model === 'trees' && RIDGE_OPTIONS.some((name) => name in change)) names.push('model');
  if (differs('target', target)) names.push('task', ...TASK_OPTIONS);
  if (differs('task', options.task)) names.push(...TASK_OPTIONS);
  return names.filter((name) => !(name in change));
}

/** An option that is undefined in `change`, or named in `unset`, returns to its default. */
export function changedOptions(
  options: Options,
  change: OptionsChange,
  unset: (keyof Options)[] = [],
  foundTarget?: string | null,
): Options {
  const dropped: string[] = [...unset, ...released(options, change, foundTarget)];
  const merged: Record<string, unknown> = { ...options, ...change };
  const kept = Object.entries(merged).filter(
    ([name, value]) => value !== undefined && !dropped.includes(name),
  );
  const next = parseOptions(Object.fromEntries(kept));
  const given = [change.target, change.group, ...predictionsOf(change)];
  next.ignore = without(next.ignore, given);
  next.include = without(next.include, [...given, ...(change.ignore ?? [])]);
  if (!('group' in change) && next.group && given.includes(next.group)) delete next.group;
  // The fit can be drawn only along an input.
  if (next.along !== undefined && [...next.ignore, ...given].includes(next.along)) delete next.along;
  const models = without(predictionsOf(next), [change.target, change.group]);
  if (models.length > 0) next.prediction = asPrediction(models);
  else delete next.prediction;
  return next;
}

/** Entered labels aside. Parsing puts the options in the schema's order. */
export function sameOptions(a: Options, b: Options): boolean {
  const [first, second] = [a, b].map((options) =>
    JSON.stringify(parseOptions({ ...options, enteredLabels: [] })),
  );
  return first === second;
}

export function ignoring({ ignore, include }: Options, columns: string[]): OptionsChange {
  return { ignore: [...without(ignore, columns), ...columns], include: without(include, columns) };
}

export function including({ ignore, include }: Options, columns: string[]): OptionsChange {
  return { ignore: without(ignore, columns), include: [...without(include, columns), ...columns] };
}

/** With no type, the reader decides again. */
export function typing({ types }: Options, column: string, type?: ColumnType): OptionsChange {
  const others = types.filter((entry) => entry.column !== column);
  return { types: type ? [...others, { column, type }] : others };
}

/** Drops every choice that names a column which the files no longer have. */
export function withoutLostColumns(options: Options, has: (column: string) => boolean): Options {
  const lost: (keyof Options)[] = COLUMN_OPTIONS.filter((name) => {
    const column = options[name];
    return typeof column === 'string' && !has(column);
  });
  if (lost.includes('target')) lost.push('task', ...TASK_OPTIONS);
  const [, weightColumn] = options.weights.split(/^column:/) as (string | undefined)[];
  const change = {
    prediction: asPrediction(predictionsOf(options).filter((name) => name.includes('*') || has(name))),
    ignore: options.ignore.filter(has),
    id: options.id.every((name) => name === 'row' || has(name)) ? options.id : [],
    include: options.include.filter(has),
    types: options.types.filter(({ column }) => has(column)),
    weights: weightColumn === undefined || has(weightColumn) ? options.weights : undefined,
  };
  return changedOptions(options, change, lost);
}

/**
 * Brings back what `earlier` had and `stripped` lacks. An option that has been set again since it was
 * stripped stays as it is in `options`.
 */
export function withLostRestored(options: Options, earlier: Options, stripped: Options): Options {
  const text = (value: unknown): string => JSON.stringify(value ?? null);
  const restored = (Object.keys(earlier) as (keyof Options)[]).flatMap((name): [string, unknown][] => {
    const [now, then, left] = [options[name], earlier[name], stripped[name]];
    if (text(then) === text(left)) return [];
    if (text(now) === text(left)) return [[name, then]];
    if (![now, then, left].every(Array.isArray)) return [];
    const kept = [now, left].flat().map(text);
    return [[name, [now, [then].flat().filter((item) => !kept.includes(text(item)))].flat()]];
  });
  return parseOptions({ ...options, ...Object.fromEntries(restored) });
}
