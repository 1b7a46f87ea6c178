import * as v from 'valibot';
import { CONDITION, CONDITION_FORMS, type Options, optionsSchema } from '../options';
import { parseOptions } from '../parse-options';
import { InputError } from '../runtime/errors';

export const CALENDAR_STEPS = ['day', 'week', 'month'] as const;
export const MONITOR_CONDITION_FORMS = `alert, ${CONDITION_FORMS}`;

const path = optionsSchema.entries.train;
const paths = v.pipe(
  v.union([path, v.array(path)], 'must be a path or a list of paths'),
  v.transform((given) => [given].flat()),
);
const count = v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(0, 'must not be negative'));
const EVERY_FORMS = 'must be day, week, month or a number of rows';

/** What only a monitor has, or reads in its own way. */
const ownEntries = {
  reference: path,
  /** Files, and folders in which each table is a batch. */
  batches: paths,
  /** Files, and folders of them. */
  testLabels: v.optional(paths, []),
  every: v.optional(
    v.union([v.picklist(CALENDAR_STEPS), v.pipe(count, v.minValue(1, EVERY_FORMS))], EVERY_FORMS),
  ),
  history: v.optional(path),
  labelDelay: v.optional(count),
  tolerance: v.optional(v.pipe(v.number(), v.finite(), v.minValue(1, 'must be at least 1')), 1.3),
  failOn: v.optional(
    v.array(
      v.pipe(
        v.string(),
        v.regex(new RegExp(`^alert$|${CONDITION.source}`), `must be ${MONITOR_CONDITION_FORMS}`),
      ),
    ),
    [],
  ),
};

/** The options of an analysis that say which test rows there are. */
export const ANALYSIS_ONLY = ['train', 'test', 'split', 'enteredLabels', 'window'] as const;

/** The one schema behind the flags, the saved monitor, the library and the panel. */
export const monitorOptionsSchema = v.strictObject({
  ...v.omit(optionsSchema, ANALYSIS_ONLY).entries,
  ...ownEntries,
});

export type MonitorOptionsInput = v.InferInput<typeof monitorOptionsSchema>;
export type MonitorOptions = v.InferOutput<typeof monitorOptionsSchema>;

export function parseMonitorOptions(input: unknown): MonitorOptions {
  const result = v.safeParse(monitorOptionsSchema, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const name = v.getDotPath(issue);
  if (name === null) throw new InputError('The options must be an object that names a reference.');
  if (issue.expected === 'never') throw new InputError(`There is no option "${name}".`);
  if (issue.received === 'undefined') throw new InputError(`The option "${name}" is required.`);
  const rule = issue.message.startsWith('must') ? issue.message : `must be ${issue.expected ?? 'finite'}`;
  throw new InputError(`The option "${name}" ${rule}, not ${issue.received}.`);
}

/** The options that analyse one batch, at `test`, against the reference. */
export function analysisOptions(options: MonitorOptions, test: string): Options {
  return parseOptions({
    ...Object.fromEntries(Object.entries(options).filter(([name]) => !(name in ownEntries))),
    train: options.reference,
    test,
    failOn: options.failOn.filter((condition) => condition !== 'alert'),
  });
}
