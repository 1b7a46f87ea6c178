// The library's per-row results.
import { pick } from '../core/numeric/buffers';
import type { Analysis } from '../core/service/analysis';

/** Each array has one entry for each row that was used; `row` gives its place among its table's data rows, from 0. */
export interface Rows {
  train: { row: Uint32Array; weight: Float64Array; fold: Uint8Array };
  test: {
    row: Uint32Array;
    supported: Uint8Array;
    /** For a number, with its 90% interval. */
    prediction?: Float64Array;
    lower?: Float64Array;
    upper?: Float64Array;
    /** For classes: an index into `report.classes.names`, and then rows × classes, row by row. */
    class?: Int32Array;
    probabilities?: Float64Array;
    /** 1 where the class is in the row's 90% set. */
    classSets?: Uint8Array;
  };
  /** Values of `test.row`, in the order to label them; null with no forecast. */
  toLabel: Uint32Array | null;
}

export function rowsOf({ dataset: { origins }, rows }: Analysis): Rows {
  const [train, test] = [origins.train, origins.test].map(({ fileRow, rowNumbers }) =>
    rowNumbers ? Uint32Array.from(pick(rowNumbers, fileRow)) : fileRow,
  );
  const { predictions, classes, supported } = rows;
  return {
    train: { row: train, weight: rows.trainWeights, fold: rows.folds() },
    test: {
      row: test,
      supported,
      ...(predictions && { prediction: predictions.value, ...predictions.intervals() }),
      ...(classes && {
        class: classes.predicted,
        probabilities: classes.probabilities.data,
        classSets: classes.sets(),
      }),
    },
    toLabel: rows.labelOrder()?.map((row) => test[row]) ?? null,
  };
}
