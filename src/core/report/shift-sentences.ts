import { formatCount, formatNumber, formatPercent, listColumns, plural, quoteColumn } from '../format';
import { isComparedInput } from '../shift/result';
import type { Situation } from './situation';

function whereItShifted({ shiftedColumns, report }: Situation): string {
  const [first] = report.columns;
  const opening = report.shift?.size === 'small' ? 'Inputs shifted slightly' : 'Inputs shifted';
  if (shiftedColumns.length === 1) return `${opening}, in ${quoteColumn(first.name)} (${first.change}).`;
  const most = listColumns(shiftedColumns.slice(0, 2));
  if (shiftedColumns.length === 2) return `${opening}, in ${most}.`;
  const inputs = report.columns.filter(isComparedInput).length;
  return `${opening}, most in ${most} (${formatCount(shiftedColumns.length)} of ${plural(inputs, 'column')} moved).`;
}

export function shiftSentence(situation: Situation): string | null {
  const { shift, preview } = situation.report;
  if (situation.shiftedColumns.length > 0) return whereItShifted(situation);
  if (shift?.joint?.detected) {
    return (
      'Inputs shifted together, though no column did by itself: a classifier tells test rows ' +
      `from training rows (AUC ${formatNumber(shift.joint.auc, 2)}, where 0.5 is chance).`
    );
  }
  if (situation.report.classes?.priorShift) return null;
  if (shift?.reason) return shift.reason;
  if (preview || !shift?.joint) return 'No input has shifted by itself.';
  return situation.outsideShare > 0 ? 'No input has shifted as a whole.' : 'No input has shifted.';
}

function rowsOutside({ report: { shift }, outsideShare }: Situation): string {
  const count = shift?.unsupportedRows ?? 0;
  return `${plural(count, 'test row')} (${formatPercent(outsideShare)}) ${count === 1 ? 'lies' : 'lie'} outside the training data`;
}

export function overlapSentence(situation: Situation): string | null {
  if (!situation.apart) return null;
  return situation.report.shift?.overlap === 'none'
    ? 'There is no overlap: every test row lies outside the training data.'
    : `There is little overlap: ${rowsOutside(situation)}.`;
}

export function apartRowsSentence({ apart }: Situation): string | null {
  return apart ? 'Most predictions are extrapolations; predictions.csv marks them as unsupported.' : null;
}

export function brokenRowsSentence({ report: { shift, data } }: Situation): string | null {
  if (!shift?.brokenRows) return null;
  return shift.brokenRows === data.test.rows
    ? 'The fault is in every test row.'
    : `The fault is in ${plural(shift.brokenRows, 'test row')} (${formatPercent(shift.brokenRows / data.test.rows)}), which predictions.csv marks as unsupported.`;
}

export function priorSentence({ report: { classes } }: Situation): string | null {
  if (!classes?.priorShift) return null;
  const { names, train, test, observed, positive } = classes;
  const moves = test.map(({ estimate }, k) => Math.abs(estimate - train[k]));
  const k = positive === null ? moves.indexOf(Math.max(...moves)) : names.indexOf(positive);
  const [before, after, low, high] = [train[k], test[k].estimate, test[k].low, test[k].high].map(
    formatPercent,
  );
  const now = observed ? formatPercent(observed[k]) : `about ${after} (90% interval ${low} to ${high})`;
  return `The classes' shares changed, which explains the shift: "${names[k]}" goes from ${before} to ${now}.`;
}

export function setAsideSentence({ report: { shift, data } }: Situation): string | null {
  if (!shift?.setAside.length || data.target === null) return null;
  const [verb, subject] = shift.setAside.length === 1 ? ['parts', 'it is'] : ['part', 'they are'];
  return `${listColumns(shift.setAside)} ${verb} the files but had no bearing on ${quoteColumn(data.target)} in training beyond the other inputs, so ${subject} set aside.`;
}

/** Rows that chance explains are left to the diagnostics, unless one of them is strikingly far out. */
export function supportSentence(situation: Situation): string | null {
  const { report, outsideShare, apart } = situation;
  const { data, findings, columns } = report;
  if (apart) return null;
  const outside = rowsOutside(situation);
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
    : `Check line ${striking.line} of ${striking.file ?? data.test.file}: ${striking.message}`;
}

export function predictionShiftSentence({ report }: Situation): string | null {
  const all = report.columns.filter(({ role }) => role === 'prediction');
  const column = all.find(({ shifted }) => shifted) ?? all.at(0);
  if (!column || column.effect === null) return null;
  const subject = `Your model's predictions (${quoteColumn(column.name)})`;
  if (column.shifted) return `${subject} shifted: ${column.change}.`;
  return report.task === null && !report.shift?.tooFewRows ? `${subject} have not shifted.` : null;
}
