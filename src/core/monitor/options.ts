import * as v from 'valibot';
import { CONDITION, CONDITION_FORMS, type Options, optionsSchema } from '../options';
import { parseOptions, parseWith } from '../parse-options';

export const CALENDAR_STEPS = ['day', 'week', 'month'] as const;
export const USUAL_TOLERANCE = 1.3;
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
  tolerance: v.optional(v.pipe(v.number(), v.finite(), v.minValue(1, 'must be at least 1')), USUAL_TOLERANCE),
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

export const parseMonitorOptions = (input: unknown): MonitorOptions =>
  parseWith(monitorOptionsSchema, input, 'a reference');

/** The options that analyse one batch, at `test`, against the reference. */
export function analysisOptions(options: MonitorOptions, test: string): Options {
  return parseOptions({
    ...Object.fromEntries(Object.entries(options).filter(([name]) => !(name in ownEntries))),
    train: options.reference,
    test,
    failOn: options.failOn.filter((condition) => condition !== 'alert'),
  });
}

/** They name files, or say what to show and how to read a batch. Any other option starts a new period. */
const NOT_SHAPING = [
  ...ANALYSIS_ONLY,
  'labels',
  'failOn',
  'metric',
  'by',
  'along',
  'testFormat',
  'testSheet',
  'includeRows',
];

/** The options that shape a forecast, where they are not at their defaults. */
export function forecastOptions(options: MonitorOptions): Partial<Options> {
  const defaults = new Map(Object.entries(parseOptions({ train: options.reference })));
  const chosen = Object.entries(analysisOptions(options, options.reference)).filter(
    ([name, value]) =>
      !NOT_SHAPING.includes(name) && JSON.stringify(value) !== JSON.stringify(defaults.get(name)),
  );
  return JSON.parse(JSON.stringify(Object.fromEntries(chosen))) as Partial<Options>;
}
