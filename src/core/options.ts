import * as v from 'valibot';
import type { Side } from './sides';

export const BASES = ['linear', 'quadratic', 'spline', 'gaussian'] as const;
export const CRITERIA = ['auto', 'jtest', 'iwsc', 'sc', 'iwcv', 'iwaic', 'iwsic', 'loo'] as const;
export const WEIGHT_METHODS = ['auto', 'logistic', 'gaussian', 'ulsif', 'kliep', 'kmm', 'none'] as const;
export const COLUMN_TYPES = ['number', 'category', 'date', 'text'] as const;
export const SEPARATORS = ['comma', 'semicolon', 'tab', 'bar'] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;
export const DATE_ORDERS = ['mdy', 'dmy'] as const;

export const TASKS = ['regression', 'classification'] as const;
export const MODELS = ['auto', 'ridge', 'trees'] as const;
export const REGRESSION_METRICS = ['rmse', 'mse', 'mae', 'rmsle', 'r2', 'wape', 'bias'] as const;
export const CLASS_METRICS = [
  'accuracy',
  'balanced-accuracy',
  'auc',
  'f1',
  'precision',
  'recall',
  'specificity',
  'average-precision',
  'precision-at-top',
  'cost',
  'log-loss',
  'brier',
] as const;
export const METRICS = [...REGRESSION_METRICS, ...CLASS_METRICS] as const;

export type Task = (typeof TASKS)[number];
export type MetricId = (typeof METRICS)[number];
export type BasisName = (typeof BASES)[number];
export type Criterion = (typeof CRITERIA)[number];
export type ColumnType = (typeof COLUMN_TYPES)[number];

const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));
const path = v.pipe(text, v.excludes('\0', 'must be a path with no zero byte'));
const positive = v.pipe(v.number(), v.finite(), v.gtValue(0, 'must be above 0'));
const whole = v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(0, 'must not be negative'));

/** A condition of `failOn`. */
export const CONDITION = new RegExp(
  `^(shift|data|unreliable|error-ratio=\\d*\\.?\\d+|(${METRICS.join('|')})[<>]-?\\d*\\.?\\d+(e[-+]?\\d+)?)$`,
);
export const CONDITION_FORMS = "shift, data, unreliable, error-ratio=X or a limit such as 'rmse>40'";

const PRICE = `\\s*[ft][pn]\\s*=\\s*-?\\d*\\.?\\d+(e[-+]?\\d+)?\\s*`;
export const PRICES = new RegExp(`^(?!.*([ft][pn]).*\\1)${PRICE}(,${PRICE})*$`);
const PRICE_FORMS = "must be prices such as 'fp=5,fn=100', each of fp, fn, tp and tn at most once";
const price = v.optional(v.pipe(v.number(), v.finite()));
const prices = v.strictObject({ fp: price, fn: price, tp: price, tn: price });
/** What a false or true positive or negative costs; one that is left out is free. */
export type Prices = v.InferOutput<typeof prices>;

export const TOP = /^(0*[1-9]\d*|(?=.*[1-9])(100|\d{0,2}\.\d+|\d{1,2}) ?%)$/;
const TOP_FORMS = 'must be a number of rows, such as 200, or a share, such as 5%';

/** Overrides for what the reader would guess about one file. */
const formatSchema = v.strictObject({
  separator: v.optional(v.picklist(SEPARATORS)),
  /** Any name that iconv-lite knows. */
  encoding: v.optional(text),
  decimal: v.optional(v.picklist(DECIMAL_MARKS)),
  dateOrder: v.optional(v.picklist(DATE_ORDERS)),
  /** The header's line, from 1; 0 for a file with no header. */
  header: v.optional(whole),
});

const enteredLabelSchema = v.strictObject({
  /** Among the test file's data rows, from 0, as the exports count them. */
  row: whole,
  label: text,
  target: v.optional(text),
  /** Finds the row wherever it has moved; see table/labels/entered.ts. Without it, `row` decides. */
  fingerprint: v.optional(text),
});

/** The one schema behind the flags, the saved analysis, the library and the panel. */
export const optionsSchema = v.strictObject({
  train: path,
  test: v.optional(path),
  labels: v.optional(path),
  split: v.optional(text),
  /** Left out, it is the one column that the test file lacks; null asks for shift only. */
  target: v.optional(v.nullable(text)),
  task: v.optional(v.picklist(['auto', ...TASKS]), 'auto'),
  /** One model of the user's, or several; see `predictionsOf`. */
  prediction: v.optional(v.union([text, v.array(text)])),
  predictionScale: v.optional(v.picklist(['same', 'log']), 'same'),
  positive: v.optional(text),
  threshold: v.optional(v.pipe(v.number(), v.finite())),
  metric: v.optional(v.picklist(METRICS)),
  /** See `pricesOf`. */
  cost: v.optional(v.union([v.pipe(v.string(), v.regex(PRICES, PRICE_FORMS)), prices], PRICE_FORMS)),
  top: v.optional(
    v.union(
      [
        v.pipe(v.string(), v.regex(TOP, TOP_FORMS)),
        v.pipe(v.number(), v.integer(TOP_FORMS), v.minValue(1, TOP_FORMS)),
      ],
      TOP_FORMS,
    ),
  ),
  sampleWeight: v.optional(text),
  by: v.optional(text),
  /** Left out, an id-like column whose values repeat is taken; null asks for none. */
  group: v.optional(v.nullable(text)),
  testLabels: v.optional(path),
  /** The key that joins labels to rows. Left out, it is found. */
  id: v.optional(v.array(text), []),
  /** Labels typed into the panel. */
  enteredLabels: v.optional(v.array(enteredLabelSchema), []),
  missing: v.optional(v.array(v.string()), []),
  sample: v.optional(v.pipe(whole, v.minValue(1, 'must be at least 1'))),
  targetTransform: v.optional(v.picklist(['none', 'log']), 'none'),
  ignore: v.optional(v.array(v.string()), []),
  /** Columns to keep as inputs although they would be left out. */
  include: v.optional(v.array(v.string()), []),
  types: v.optional(v.array(v.strictObject({ column: v.string(), type: v.picklist(COLUMN_TYPES) })), []),
  /** The date or order column for the shift over time. */
  time: v.optional(text),
  /** A workbook's sheet, by name. */
  sheet: v.optional(text),
  /** In place of `sheet`, for one side. */
  trainSheet: v.optional(text),
  testSheet: v.optional(text),
  trainFormat: v.optional(formatSchema, {}),
  testFormat: v.optional(formatSchema, {}),
  model: v.optional(v.picklist(MODELS), 'auto'),
  basis: v.optional(v.picklist(['auto', ...BASES]), 'auto'),
  select: v.optional(v.picklist(CRITERIA), 'auto'),
  weights: v.optional(
    v.pipe(
      v.string(),
      v.regex(
        new RegExp(`^(${WEIGHT_METHODS.join('|')}|column:.+)$`),
        `must be ${WEIGHT_METHODS.join(', ')} or column:NAME`,
      ),
    ),
    'auto',
  ),
  /** Fix λ or γ instead of choosing it. */
  ridge: v.optional(positive),
  flattening: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
  /** For SC and IWSC. */
  priorMean: v.optional(v.picklist(['zero', 'free']), 'zero'),
  posterior: v.optional(v.picklist(['auto', 'plain', 'weighted']), 'auto'),
  noiseSd: v.optional(positive),
  /** The input along which the fit is drawn. */
  along: v.optional(text),
  seed: v.optional(whole, 1),
  failOn: v.optional(v.array(v.pipe(v.string(), v.regex(CONDITION, `must be ${CONDITION_FORMS}`))), []),
  /** Whether a condition that cannot be decided stops a pipeline. */
  whenUnsure: v.optional(v.picklist(['fail', 'pass']), 'fail'),
  /** The test rows that `failOn` judges. */
  window: v.optional(v.picklist(['all', 'last']), 'all'),
  /** Whether a report that is passed on holds rows' values and ids. */
  includeRows: v.optional(v.boolean(), false),
});

export type OptionsInput = v.InferInput<typeof optionsSchema>;
export type Options = v.InferOutput<typeof optionsSchema>;
export type EnteredLabel = v.InferOutput<typeof enteredLabelSchema>;
export type FormatOverrides = v.InferOutput<typeof formatSchema>;

/** The user's models, in the order given. The last one leads the report. */
export function predictionsOf({ prediction }: Pick<OptionsInput, 'prediction'>): string[] {
  return [prediction ?? []].flat();
}

export function pricesOf({ cost }: Pick<OptionsInput, 'cost'>): Prices | undefined {
  if (typeof cost !== 'string') return cost;
  const pairs = cost.split(',').map((pair) => pair.split('='));
  return Object.fromEntries(pairs.map(([outcome, value]) => [outcome.trim(), Number(value)]));
}

export const sheetOf = (
  options: Pick<Options, 'sheet' | 'trainSheet' | 'testSheet'>,
  side: Side,
): string | undefined => options[`${side}Sheet`] ?? options.sheet;

/** The model that we fit. An option that shapes the ridge asks for the ridge alone, unless the user's models lead. */
export function modelOf(options: Options): Options['model'] {
  const { model, basis, select, ridge, flattening, priorMean, posterior } = options;
  const shaped =
    basis !== 'auto' ||
    select !== 'auto' ||
    ridge !== undefined ||
    flattening !== undefined ||
    priorMean !== 'zero' ||
    posterior !== 'auto';
  return model === 'auto' && shaped && predictionsOf(options).length === 0 ? 'ridge' : model;
}
