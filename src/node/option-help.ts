import { CONDITION_FORMS, type FormatOverrides, type Options } from '../core/options';

/** What each option means, for --help, the saved analysis's schema and the library's types. */
export const OPTION_HELP: Record<keyof Options, string> = {
  train: 'the rows with known answers',
  test: 'the rows to predict',
  labels: 'a file that holds the training target, as y_train.csv does for X_train.csv',
  split: "take the test rows from the training file: 'yr=1', 'day>=2012-01-01' or 'last:20%'",
  target: 'the column to predict; by default the one column that the test file lacks',
  prediction:
    "a model of yours, by its held-out predictions in both files: a column, or for classes a pattern such as 'p_*'; repeatable",
  task: 'whether the target is a number or a class',
  predictionScale: "log, if your model predicts the target's logarithm",
  positive: 'the positive one of two classes',
  threshold: 'the score from which the positive class is predicted',
  metric: 'the metric that leads the verdict',
  cost: "the price of each outcome, such as 'fp=5,fn=100' (tp and tn too); the mean cost of a row then leads",
  top: 'the rows with the highest scores that precision-at-top takes, such as 5% or 200; 10% by default',
  sampleWeight: "the column of each row's exposure, by which every metric is weighted",
  by: 'a column for each of whose values every figure is given',
  group: 'the column that says which rows belong together, such as a patient or a shop',
  testLabels: 'a file or folder of labels for some or all test rows, such as a filled-in to-label.csv',
  id: 'the columns that together name a row, by which labels are joined, where they are not found',
  includeRows: "put rows' values and ids into the report",
  enteredLabels:
    "single test labels, each with its row's number from 0 and any fingerprint that the editor gave it",
  missing: 'more spellings of a missing value, such as -999, or age=-1 for one column',
  sample: 'read a seeded sample of at most this many rows a side',
  sheet: "a workbook's sheet",
  model: 'our model; auto blends the ridge with boosted trees',
  window: 'the test rows that --fail-on judges',
  targetTransform: "fit the target's logarithm; errors stay in its own units",
  ignore: 'columns to leave out',
  include: 'columns to keep as inputs although they would be left out',
  types: "a column's type, in place of the guess",
  time: 'the date or order column for the shift over time',
  trainFormat: 'how the training file is written, in place of the guess',
  testFormat: 'how the test file is written, in place of the guess',
  basis: "the model's terms",
  select: 'the criterion that chooses λ and γ',
  weights:
    'the importance weights: auto, logistic, gaussian, ulsif, kliep, kmm, none or column:NAME for a density ratio of your own',
  ridge: 'fix the ridge penalty λ, above 0',
  flattening: 'fix the power γ of the weights in the fit, from 0 to 1',
  priorMean: 'the prior mean under SC and IWSC',
  posterior: 'the posterior under SC and IWSC',
  noiseSd: "the noise's standard deviation, where it is known",
  along: 'the input along which the fit is drawn',
  seed: 'the seed of every random choice',
  failOn: `exit with 1 on ${CONDITION_FORMS}; repeatable`,
};

export const FORMAT_HELP: Record<keyof FormatOverrides, string> = {
  separator: 'what parts the cells',
  encoding: 'the text encoding, such as utf-8, windows-1252 or shift_jis',
  decimal: 'the decimal mark',
  dateOrder: 'whether the month or the day comes first',
  header: "the header's line, from 1; 0 for none",
};
