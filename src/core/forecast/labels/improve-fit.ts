// The test rows whose labels would most improve the ridge. Those that best measure the error are drawn elsewhere.
import type { EncodedSample } from '../../encoding/sample';
import { formatPercent } from '../../format';
import type { RidgeMember } from '../../learners/model/ridge-member';
import { rowsToLabel } from '../../learners/ridge/active-learning';
import { errorRootAt } from '../../learners/ridge/ridge-path';
import type { RowNote } from '../../row-note';
import type { Executor } from '../../runtime/executor';
import type { RowOrigins } from '../../table/dataset';

interface Request {
  ridge: RidgeMember;
  /** At the sample's test rows. */
  variance: Float64Array;
  sample: EncodedSample;
  testLabels: Float64Array;
  origins: RowOrigins;
}

export async function rowsThatImproveFit(
  { ridge: { fit, search }, variance, sample, testLabels, origins: { lines, fileRow } }: Request,
  executor: Executor,
): Promise<RowNote[]> {
  const rows = sample.rows.test;
  const labelled = (place: number): boolean => !Number.isNaN(testLabels[rows[place]]);
  // Where only some rows have labels, the others are the ones to ask for.
  const allLabelled = rows.every((_, place) => labelled(place));
  const picks = await executor.run(rowsToLabel, {
    basis: fit.basis,
    x: sample.x.test,
    variance: variance.map((value, place) => (labelled(place) && !allLabelled ? NaN : value)),
    root: errorRootAt(fit.path, fit.ridge),
    testGram: search.chosen.testGram,
  });
  return picks.map(({ place, share }, k) => {
    const note = `removes ${formatPercent(share - (k > 0 ? picks[k - 1].share : 0))} of the model's variance`;
    return { row: rows[place], line: lines[fileRow[rows[place]]], value: share, note };
  });
}
