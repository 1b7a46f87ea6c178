// The test rows whose labels would most improve the ridge. Those that best measure the error are drawn elsewhere.
import { formatPercent } from '../format';
import { rowsToLabel } from '../learners/ridge/active-learning';
import { errorRootAt } from '../learners/ridge/ridge-path';
import type { RowNote } from '../row-note';
import type { RidgeMember } from './ridge-stages';
import type { Run } from './run';
import type { Weighted } from './shift-stages';

export function activeLearningStage(
  run: Run,
  { dataset, sample }: Weighted,
  testLabels: Float64Array,
  { fit, search }: RidgeMember,
): Promise<RowNote[]> {
  return run.stage('active learning', [fit, testLabels], async () => {
    const rows = sample.rows.test;
    const labelled = (place: number): boolean => !Number.isNaN(testLabels[rows[place]]);
    // Where only some rows have labels, the others are the ones to ask for.
    const variance = rows.every((_, place) => labelled(place))
      ? fit.variance.test
      : fit.variance.test.map((value, place) => (labelled(place) ? NaN : value));
    const root = errorRootAt(fit.path, fit.ridge);
    const picks = await run.executor.run(rowsToLabel, {
      basis: fit.basis,
      x: sample.x.test,
      variance,
      root,
      testGram: search.chosen.testGram,
    });
    const { lines, fileRow } = dataset.origins.test;
    return picks.map(({ place, share }, k) => {
      const note = `removes ${formatPercent(share - (k > 0 ? picks[k - 1].share : 0))} of the model's variance`;
      return { row: rows[place], line: lines[fileRow[rows[place]]], value: share, note };
    });
  });
}
