// Each row's exposure. Its column keeps its role, since a row's loss often depends on it.
import { hint } from '../../findings';
import { quoteColumn } from '../../format';
import { InputError } from '../../runtime/errors';
import { SIDES } from '../../sides';
import type { RefuseCell } from '../cells/check-values';
import { type DataColumn, isNumeric } from '../dataset';
import type { Outcome } from '../outcome';

export function withSampleWeights(
  outcome: Outcome | null,
  column: DataColumn | undefined,
  refuse: RefuseCell,
): Outcome | null {
  if (!outcome || !column || !isNumeric(column)) return outcome;
  const { name, values, present } = column;
  const hints = [hint('sampleWeight')];
  for (const side of SIDES) {
    const rows = `the ${side === 'train' ? 'training' : 'test'} rows`;
    if (!present[side])
      throw new InputError(`Every row needs a sample weight, but ${rows} lack ${quoteColumn(name)}.`, {
        hints,
      });
    const row = values[side].findIndex((value) => !(value >= 0));
    if (row >= 0)
      throw refuse('Every row needs a sample weight of 0 or more', { side, row, column: name }, hints);
    if (values[side].every((value) => value === 0))
      throw new InputError(`Every sample weight of ${rows}, in ${quoteColumn(name)}, is 0.`, { hints });
  }
  return { ...outcome, sampleWeights: values };
}
