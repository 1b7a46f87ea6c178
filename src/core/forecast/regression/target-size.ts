import type { Outcome } from '../../table/outcome';
import type { DraftFinding } from '../../findings';
import { formatNumber, quoteColumn } from '../../format';

/** An interval needs the fourth powers of the errors, which a double holds only within these sizes. */
const [SMALLEST, LARGEST] = [1e-70, 1e70];

/** Why a target's error cannot be forecast in its own units, if it cannot. */
export function targetSizeFinding({ name, labels: { train } }: Outcome): DraftFinding | null {
  let row = 0;
  for (let i = 1; i < train.length; i++) if (Math.abs(train[i]) > Math.abs(train[row])) row = i;
  const size = Math.abs(train[row]);
  if (size === 0 || (size >= SMALLEST && size <= LARGEST)) return null;
  const message = `${quoteColumn(name)} reaches ${formatNumber(train[row])}, which is too ${size > 1 ? 'large' : 'small'} for its error to be forecast. Correct that cell, or give the column in other units.`;
  return { code: 'target-size', severity: 'error', message, at: { side: 'train', row, column: name } };
}
