import type { Executor } from '../../runtime/executor';
import { type DataColumn, type Dataset, isNumeric, type Role } from '../../table/dataset';
import type { DraftFinding } from '../../findings';
import { formatNumber, formatPercent, quoteColumn } from '../../format';
import { type PerSide, perSide } from '../../sides';
import { INDEPENDENT } from '../weights/design-effect';
import { compareLevels, countGaps } from './compare-levels';
import { compareNumbers } from './compare-numbers';
import type { Comparison, ShiftTest } from './comparison';
import { compareWords, sampleTexts } from './compare-words';
import { type ColumnReport, isShiftedInput } from '../result';
import { TEXT } from '../../table/roles/left-out';
import { withSameValues } from './same-values';
import { holm, missingRateTest } from './significance';
import { dependentUnits, designEffects } from './units';

export const SIGNIFICANCE = 0.05;
export const LEAST_EFFECT = 0.1;

const ROLE_ORDER: Role[] = ['input', 'prediction', 'target', 'weight', 'group', 'ignored'];
const MEASURE_NAMES = {
  ks: 'KS distance',
  'total-variation': 'total variation',
  'missing-rate': 'difference',
  words: 'KS distance of a classifier’s scores',
};

interface Compared {
  column: DataColumn;
  comparison: Comparison;
  tests: ShiftTest[];
}

const isTested = ({ role }: DataColumn): boolean =>
  role === 'input' || role === 'target' || role === 'prediction';

/** No model of ours takes free text, but the user's may. */
const isFreeText = ({ reason }: DataColumn): boolean => reason === TEXT.reason;

async function compareValues(
  column: DataColumn,
  designEffect: PerSide<number>,
  executor: Executor,
): Promise<Comparison> {
  if (isNumeric(column)) {
    const isDate = column.type === 'date';
    return executor.run(compareNumbers, {
      values: column.values,
      isDate,
      tested: isTested(column),
      designEffect,
    });
  }
  if (isFreeText(column))
    return { ...countGaps(column.codes), ...(await executor.run(compareWords, sampleTexts(column))) };
  if (!isTested(column) || column.type === 'text') return countGaps(column.codes);
  return executor.run(compareLevels, {
    codes: column.codes,
    levels: column.levels,
    designEffect,
    isTarget: column.role === 'target',
  });
}

function testsOf(
  { role }: DataColumn,
  comparison: Comparison,
  rows: PerSide<number>,
  designEffect: PerSide<number>,
): ShiftTest[] {
  const { train, test } = perSide((side) => ({ count: comparison[side].missing, total: rows[side] }));
  // A test row without a label or a prediction has not shifted.
  const gapTest = role === 'input' ? missingRateTest(train, test, designEffect) : null;
  return [comparison.valueTest, gapTest].filter((one) => one !== null);
}

/** The inputs' tests are corrected together; the target and the prediction each stand alone. */
function correctInputs(all: Compared[]): void {
  const tests = all.flatMap((one) =>
    one.column.role === 'input' || isFreeText(one.column) ? one.tests : [],
  );
  holm(tests.map((test) => test.pValue)).forEach((adjusted, i) => (tests[i].pValue = adjusted));
}

function judge({ column, comparison, tests }: Compared, rows: PerSide<number>): ColumnReport {
  const { train, test, distribution, unseen, constantInTraining } = comparison;
  // A model can have learnt nothing about a column that never varied, so there any real change counts.
  const leastEffect = ({ measure }: ShiftTest): number =>
    constantInTraining && measure !== 'missing-rate' ? 0 : LEAST_EFFECT - 1e-12;
  const passed = tests.filter((one) => one.pValue <= SIGNIFICANCE && one.effect >= leastEffect(one));
  const lead = (passed.length > 0 ? passed : tests).toSorted((a, b) => b.effect - a.effect).at(0);
  const missing = perSide((side) => formatPercent(comparison[side].missing / rows[side]));
  return {
    name: column.name,
    role: column.role,
    type: column.type,
    ...(column.reason === undefined ? {} : { reason: column.reason }),
    ...(column.canInclude === undefined ? {} : { canInclude: column.canInclude }),
    shifted: passed.length > 0,
    effect: lead?.effect ?? null,
    measure: lead?.measure ?? null,
    pValue: lead?.pValue ?? null,
    change:
      lead?.measure === 'missing-rate' ? `missing ${missing.train} → ${missing.test}` : comparison.change,
    train,
    test,
    // A test row without a label or a prediction has not shifted.
    psi: column.role === 'input' || test.missing === 0 ? comparison.psi : null,
    distribution,
    unseen,
  };
}

const rankOfRole = (column: ColumnReport): number =>
  isShiftedInput(column) ? 0 : ROLE_ORDER.indexOf(column.role);

/** Equal effects go by name, so that the order of a file's columns decides nothing. */
function byRank(a: ColumnReport, b: ColumnReport): number {
  return (
    rankOfRole(a) - rankOfRole(b) ||
    Number(b.shifted) - Number(a.shifted) ||
    (b.effect ?? -1) - (a.effect ?? -1) ||
    (a.name < b.name ? -1 : 1)
  );
}

function findingsOn({ name, role, shifted, change, measure, effect }: ColumnReport): DraftFinding[] {
  if (!shifted || role === 'target' || measure === null || effect === null) return [];
  const size = `${MEASURE_NAMES[measure]} ${formatNumber(effect, 2)}`;
  return [
    {
      code: role === 'prediction' ? 'shifted-prediction' : 'shifted-column',
      severity: role === 'prediction' ? 'info' : 'warning',
      message: `${quoteColumn(name)} shifted from the training rows to the test rows: ${change} (${size}).`,
      at: { side: 'test', column: name },
    },
  ];
}

/** Every column on every row: inputs first, and among them the shifted ones, by effect. */
export async function compareColumns(
  dataset: Dataset,
  executor: Executor,
): Promise<{ columns: ColumnReport[]; findings: DraftFinding[] }> {
  const rows = perSide((side) => dataset.files[side].rows);
  const designEffectOf = designEffects(dependentUnits(dataset));
  const all = await Promise.all(
    dataset.columns.map(async (column): Promise<Compared> => {
      const designEffect = isTested(column) ? designEffectOf(column) : INDEPENDENT;
      const compared = isTested(column) ? withSameValues(column) : column;
      const comparison = await compareValues(compared, designEffect, executor);
      return { column, comparison, tests: testsOf(column, comparison, rows, designEffect) };
    }),
  );
  correctInputs(all);
  const columns = all.map((one) => judge(one, rows)).sort(byRank);
  return { columns, findings: columns.flatMap(findingsOn) };
}
