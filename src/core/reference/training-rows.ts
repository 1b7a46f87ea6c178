// The training rows alone. Whatever is worked out from these serves every batch.
import type { Matrix } from '../numeric/matrix';
import { maximum } from '../numeric/summary';
import { type DataColumn, type Dataset, isNumeric } from '../table/dataset';
import type { Folds } from '../table/folds/folds';
import type { Outcome, Prediction } from '../table/outcome';

/** The two choices that the test rows make for the training side. */
export interface Design {
  /** The inputs that are not set aside. */
  inputs: DataColumn[];
  /** Of every training row: held-out rows must be as new as the test rows. */
  folds: Folds;
}

/** Every test side is empty. */
export interface TrainingRows extends Design {
  outcome: Outcome;
  predictions: Prediction[];
  seed: number;
}

/** Levels are numbered as they are first met, so those of the training rows come first. */
export function trainingColumn(column: DataColumn): DataColumn {
  const common = { name: column.name, role: column.role, present: { train: true, test: false } };
  if (isNumeric(column))
    return { ...common, type: column.type, values: { train: column.values.train, test: new Float64Array() } };
  const { train } = column.codes;
  const levels = column.levels.slice(0, maximum(train) + 1);
  return { ...common, type: column.type, levels, codes: { train, test: new Int32Array() } };
}

const noRows = ({ cols }: Matrix): Matrix => ({ rows: 0, cols, data: new Float64Array() });

export function trainingRows(
  { predictions }: Dataset,
  outcome: Outcome,
  { inputs, folds }: Design,
  seed: number,
): TrainingRows {
  return {
    inputs: inputs.map(trainingColumn),
    folds,
    outcome: {
      ...outcome,
      labels: { train: outcome.labels.train, test: new Float64Array() },
      sampleWeights: undefined,
    },
    predictions: predictions.map(({ scores: { train }, ...rest }) => ({
      ...rest,
      scores: { train, test: noRows(train) },
    })),
    seed,
  };
}
