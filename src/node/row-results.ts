// The library's per-row results.
import { pick } from '../core/numeric/buffers';
import type { Analysis } from '../core/service/analysis';
import type { Rows } from './rows';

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
