import { listColumns, plural, quoteColumn } from '../format';
import type { NextStep } from './report';
import { rangeMatters, type Situation } from './situation';

const MOST_STEPS = 4;
/** An input with this effect tells the two sides apart almost by itself. */
const SEPARATING_EFFECT = 0.95;

function leaveOut({ options }: Situation, columns: string[]): NextStep['action'] {
  return {
    label: columns.length === 1 ? 'Leave it out' : 'Leave them out',
    options: {
      ignore: [...new Set([...options.ignore, ...columns])],
      include: options.include.filter((name) => !columns.includes(name)),
    },
  };
}

function removeLeak(situation: Situation): NextStep | null {
  const columns = [
    ...new Set(
      situation.flaws.flatMap(({ code, columns }) => (code === 'target-leak' ? (columns ?? []) : [])),
    ),
  ];
  if (columns.length === 0) return null;
  const text = `Leave out ${listColumns(columns, 5)}, unless ${columns.length === 1 ? 'it is' : 'they are'} really known before the target is.`;
  return { text, action: leaveOut(situation, columns) };
}

function exportHeldOut({ doubted }: Situation): NextStep | null {
  if (doubted('oversampled'))
    return {
      text: 'Give the training rows as they were collected, with predictions from a pipeline that oversamples only within each fold.',
    };
  if (doubted('random-folds'))
    return {
      text: 'Export predictions from folds that hold out whole groups (GroupKFold) or later periods (TimeSeriesSplit).',
    };
  return doubted('in-sample')
    ? {
        text: "Export held-out predictions for the training rows, as scikit-learn's cross_val_predict gives.",
      }
    : null;
}

function settleScale({ flaws }: Situation): NextStep | null {
  const finding = flaws.find(({ code }) => code === 'prediction-scale');
  if (!finding) return null;
  const text = `Put the predictions in the target's own units${finding.fix ? ', or say which scale they are on' : ''}.`;
  return { text, ...(finding.fix && { action: { label: finding.fix.title, options: finding.fix.options } }) };
}

function mendData({ report }: Situation): NextStep | null {
  return report.data.defects.length > 0
    ? { text: 'Mend the files before relying on any figure here; the findings give the lines.' }
    : null;
}

function judgeOwnModel({ report, options }: Situation): NextStep | null {
  const finding = report.findings.find(({ code }) => code === 'prediction-like-input');
  const column = finding?.columns?.[0] ?? finding?.column;
  if (column === undefined || options.prediction !== undefined) return null;
  return {
    text: `If ${quoteColumn(column)} holds your model's predictions, judge that model instead of using them as an input.`,
    action: { label: 'Judge my model', options: { prediction: column } },
  };
}

function chooseTarget({ report }: Situation): NextStep | null {
  const candidates = report.findings.find(({ code }) => code === 'target-unclear')?.columns;
  return candidates
    ? { text: `Choose the target to get an error forecast: the test rows lack ${listColumns(candidates)}.` }
    : null;
}

function removeSeparator(situation: Situation): NextStep | null {
  const inputs = situation.report.columns.filter(({ role }) => role === 'input');
  const separating = inputs.filter(({ shifted, effect }) => shifted && (effect ?? 0) >= SEPARATING_EFFECT);
  if (separating.length !== 1 || inputs.length === 1) return null;
  const [{ name, measure }] = separating;
  if (
    situation.report.findings.some(({ code, columns }) => code === 'broken-input' && columns?.includes(name))
  )
    return null;
  if (situation.report.shift?.setAside.includes(name) || name === situation.report.data.time) return null;
  const remedy = measure === 'missing-rate' ? 'Fill in its values' : 'Check its units and coding';
  const advice =
    situation.options.split === undefined ? `${remedy}, or leave it out` : 'Consider leaving it out';
  return {
    text: `${quoteColumn(name)} alone tells the test rows from the training rows. ${advice}.`,
    action: leaveOut(situation, [name]),
  };
}

function removeRepeats({ repeated }: Situation): NextStep | null {
  return repeated ? { text: 'Take the repeated rows out of one side, or choose other test rows.' } : null;
}

function retrain({ report, exceeded, doubted, flaws }: Situation): NextStep | null {
  if (doubted('leak') || flaws.some(({ code }) => code === 'suspect-labels')) return null;
  if (report.relation?.changed && exceeded) {
    return {
      text: 'Retrain with labelled rows from the test side: reweighting old rows cannot mend a changed relation.',
    };
  }
  return report.error?.lastBlock?.worse
    ? { text: 'Validate on the latest rows, and consider training on recent rows only.' }
    : null;
}

function labelRows(situation: Situation): NextStep | null {
  const { report, unreliable, flaws, lead } = situation;
  const lines = report.labelling?.rows.slice(0, 3).map(({ line }) => line) ?? [];
  if (lines.length === 0 || lead?.combined || flaws.length > 0 || !(unreliable || rangeMatters(situation)))
    return null;
  const start = `${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}`;
  return {
    text: `Label some test rows in the order of to-label.csv, starting with ${start}: each one narrows the estimate.`,
  };
}

function reviewUnsupported({ report: { shift }, outsideShare, apart, lead }: Situation): NextStep | null {
  if (!shift || outsideShare === 0) return null;
  if (apart) return { text: 'Gather training rows that resemble the test rows.' };
  const rows = plural(shift.unsupportedRows, 'unsupported row');
  return {
    text: lead
      ? `Treat predictions for the ${rows} with care; predictions.csv marks them.`
      : `Review the ${rows}, farthest first.`,
  };
}

function reweight({ report, shifted, unreliable }: Situation): NextStep | null {
  const { retraining, relation, data } = report;
  if (
    !shifted ||
    unreliable ||
    relation?.changed ||
    retraining?.helps !== 'yes' ||
    data.predictions.length === 0
  )
    return null;
  return { text: 'Refit your model with the exported weights.csv as sample_weight.' };
}

function followOverTime({ report, shifted }: Situation): NextStep | null {
  const date = report.columns.find(({ type, test }) => type === 'date' && test.min !== test.max);
  if (!shifted || !date || report.data.time !== null) return null;
  return {
    text: `See when the shift began, by following the test rows along ${quoteColumn(date.name)}.`,
    action: { label: 'Show over time', options: { time: date.name } },
  };
}

/** Most urgent first. */
const STEPS = [
  removeLeak,
  mendData,
  settleScale,
  exportHeldOut,
  judgeOwnModel,
  chooseTarget,
  removeRepeats,
  removeSeparator,
  retrain,
  reviewUnsupported,
  labelRows,
  reweight,
  followOverTime,
];

export function nextSteps(situation: Situation): NextStep[] {
  return STEPS.flatMap((step) => step(situation) ?? []).slice(0, MOST_STEPS);
}
