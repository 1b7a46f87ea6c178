// The mean price of a row's outcome, for two classes.
import { tabulate } from '../numeric/buffers';
import { matrixOf } from '../numeric/matrix';
import type { Prices } from '../options';
import type { ClassMetric } from './metric';
import { meanOf, timesRowWeights } from './row-weights';

export function cost({ tp = 0, fp = 0, fn = 0, tn = 0 }: Prices): ClassMetric {
  const price = (called: boolean, chance: number): number =>
    called ? chance * tp + (1 - chance) * fp : chance * fn + (1 - chance) * tn;
  return {
    task: 'classification',
    id: 'cost',
    name: 'cost per row',
    better: 'lower',
    range: [Math.min(tp, fp, fn, tn), Math.max(tp, fp, fn, tn)],
    isShare: false,
    needs: 'classes',
    expected: ({ rows, cols, data }, { predicted, positive }, weights) =>
      meanOf(
        tabulate(rows, (i) => price(predicted[i] === positive, data[i * cols + (positive ?? 0)])),
        weights,
      ),
    influence: ({ rows, cols }, { predicted, positive }, weights) =>
      timesRowWeights(
        matrixOf(rows, cols, (i, k) => price(predicted[i] === positive, Number(k === positive))),
        weights,
      ),
  };
}
