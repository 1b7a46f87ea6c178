import { formatCount, formatNumber, formatPercent, listColumns, plural, quoteColumn } from '../format';
import type { Situation } from './situation';

function whereItShifted({ shiftedColumns, report }: Situation): string {
  const [first] = report.columns;
  const opening = report.shift?.size === 'small' ? 'Inputs shifted slightly' : 'Inputs shifted';
  if (shiftedColumns.length === 1) return `${opening}, in ${quoteColumn(first.name)} (${first.change}).`;
  const most = listColumns(shiftedColumns.slice(0, 2));
  if (shiftedColumns.length === 2) return `${opening}, in ${most}.`;
  const inputs = report.columns.filter(({ role }) => role === 'input').length;
  return `${opening}, most in ${most} (${formatCount(shiftedColumns.length)} of ${plural(inputs, 'column')} moved).`;
}

export function shiftSentence(situation: Situation): string {
  const { shift, preview } = situation.report;
  if (situation.shiftedColumns.length > 0) return whereItShifted(situation);
  if (shift?.joint?.detected) {
    return (
      'Inputs shifted together, though no column did by itself: a classifier tells test rows ' +
      `from training rows (AUC ${formatNumber(shift.joint.auc, 2)}, where 0.5 is chance).`
    );
  }
  if (shift?.reason) return shift.reason;
  if (preview || !shift?.joint) return 'No input has shifted by itself.';
  return situation.outsideShare > 0 ? 'No input has shifted as a whole.' : 'No input has shifted.';
}

/** Rows that chance explains are left to the diagnostics, unless one of them is strikingly far out. */
export function supportSentence({ report, outsideShare }: Situation): string | null {
  const { shift, data, findings, columns } = report;
  if (!shift) return null;
  if (outsideShare === 1) return 'There is no overlap: every test row lies outside the training data.';
  const count = `${plural(shift.unsupportedRows, 'test row')} (${formatPercent(shift.unsupportedRows / data.test.rows)})`;
  const outside = `${count} ${shift.unsupportedRows === 1 ? 'lies' : 'lie'} outside the training data`;
  if (outsideShare > 0.5) return `There is little overlap: ${outside}.`;
  if (outsideShare > 0) {
    const novel = columns.find(
      ({ role, unseen }) => role === 'input' && (unseen?.share ?? 0) > outsideShare / 2,
    );
    return novel ? `${outside}, most with a new level of ${quoteColumn(novel.name)}.` : `${outside}.`;
  }
  const striking = findings.find(
    ({ code, severity }) => code === 'outside-training' && severity === 'warning',
  );
  return striking?.line === undefined
    ? null
    : `Check line ${striking.line} of ${data.test.file}: ${striking.message}`;
}

export function predictionShiftSentence({ report }: Situation): string | null {
  const column = report.columns.find(({ role }) => role === 'prediction');
  if (!column || column.effect === null) return null;
  const subject = `Your model's predictions (${quoteColumn(column.name)})`;
  if (column.shifted) return `${subject} shifted: ${column.change}.`;
  return report.error === null && !report.shift?.tooFewRows ? `${subject} have not shifted.` : null;
}
