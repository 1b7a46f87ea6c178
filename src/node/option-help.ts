import type { FormatOverrides, Options } from '../core/options';

/** What each option means, for --help, the saved analysis's schema and the library's types. */
export const OPTION_HELP: Record<keyof Options, string> = {
  train: 'the rows with known answers',
  test: 'the rows to predict',
  labels: 'a file that holds the training target, as y_train.csv does for X_train.csv',
  split: "take the test rows from the training file: 'yr=1', 'day>=2012-01-01' or 'last:20%'",
  target: 'the column to predict; by default the one column that the test file lacks',
  prediction: 'judge your own model, whose held-out predictions are in this column of both files',
  targetTransform: "fit the target's logarithm; errors stay in its own units",
  ignore: 'columns to leave out',
  include: 'columns to keep as inputs although they would be left out',
  types: "a column's type, in place of the guess",
  time: 'the date or order column for the shift over time',
  trainFormat: 'how the training file is written, in place of the guess',
  testFormat: 'how the test file is written, in place of the guess',
  basis: "the model's terms",
  select: 'the criterion that chooses λ and γ',
  weights: 'the importance weights: auto, logistic, gaussian, ulsif, kliep, kmm, none or column:NAME',
  ridge: 'fix the ridge penalty λ, above 0',
  flattening: 'fix the power γ of the weights in the fit, from 0 to 1',
  priorMean: 'the prior mean under SC and IWSC',
  posterior: 'the posterior under SC and IWSC',
  noiseSd: "the noise's standard deviation, where it is known",
  along: 'the input along which the fit is drawn',
  seed: 'the seed of every random choice',
  failOn: 'exit with 1 on shift, or on error-ratio=X: a test MSE over X times the training MSE',
};

export const FORMAT_HELP: Record<keyof FormatOverrides, string> = {
  separator: 'what parts the cells',
  encoding: 'the text encoding',
  decimal: 'the decimal mark',
  dateOrder: 'whether the month or the day comes first',
  header: "the header's line, from 1; 0 for none",
};
