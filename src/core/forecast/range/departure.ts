import type { Dataset } from '../../table/dataset';
import { novelty } from '../../table/folds/plan-folds';
import { listColumns, quoteColumn } from '../../format';
import type { ShiftReport } from '../../shift/result';
import type { WeightsReport } from '../../shift/weights/result';

/** How the test rows differ from one random split of the training rows. */
export interface Departure {
  /** As phrases; none for a random split. */
  reasons: string[];
  /** Their dates are all that is new. */
  onlyLater: boolean;
}

/** Groups or dates count as new from this share of the test rows. */
const NEW_SHARE = 0.2;

/** Weights that leave less than this share of the rows in effect have found a shift too slight to report. */
const EVEN_WEIGHTS = 0.98;

/** Every sign that the test rows are not one random split of the training rows. */
export function departureOf(
  dataset: Dataset,
  { shift, weights }: { shift: ShiftReport; weights: WeightsReport },
  priorShift: boolean,
): Departure {
  const { newGroups, laterDates } = novelty(dataset);
  const { group, time } = dataset;
  const { setAside } = shift;
  const unseen = [
    time && laterDates >= NEW_SHARE && `come from another period of ${quoteColumn(time.name)}`,
    group && newGroups >= NEW_SHARE && `have new values of ${quoteColumn(group.name)}`,
    setAside.length > 0 && `lie beyond the training range of ${listColumns(setAside)}`,
  ].filter((reason) => typeof reason === 'string');
  const moved = priorShift ? 'have other class shares' : 'have shifted inputs';
  const shifted = priorShift || shift.detected || shift.supportAlarm;
  const slight = unseen.length === 0 && weights.effectiveRows < EVEN_WEIGHTS * dataset.files.train.rows;
  const reasons = [
    ...unseen,
    ...(shifted ? [moved] : slight ? ['differ slightly from the training rows'] : []),
  ];
  return { reasons, onlyLater: reasons.length === 1 && laterDates >= NEW_SHARE };
}
