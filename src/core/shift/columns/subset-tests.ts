import { type CategoryColumn, type DataColumn, isNumeric, type NumberColumn } from '../../table/dataset';
import { pick } from '../../numeric/buffers';
import { sum } from '../../numeric/summary';
import { type PerSide, perSide, type Side } from '../../sides';
import { INDEPENDENT } from '../weights/design-effect';
import { sortedSample } from './bulk';
import { countLevels } from './compare-levels';
import type { ShiftTest } from './comparison';
import { ksTest } from './ks-distance';
import { testLevels } from './level-test';
import { missingRateTest } from './significance';

/** Tests the column on some rows of either side, against training rows that are prepared once. */
type Tester = (side: Side, rows: Uint32Array) => ShiftTest[];

function withGaps(rows: PerSide<number>, filled: PerSide<number>, testValues: () => ShiftTest): ShiftTest[] {
  const { train, test } = perSide((side) => ({ count: rows[side] - filled[side], total: rows[side] }));
  const valueTest = filled.train > 0 && filled.test > 0 ? testValues() : null;
  return [valueTest, missingRateTest(train, test)].filter((one) => one !== null);
}

function numberTester({ values }: NumberColumn, trainRows: Uint32Array): Tester {
  const valuesAt = (side: Side, rows: Uint32Array): Float64Array => {
    const picked = pick(values[side], rows);
    return picked.includes(NaN) ? picked.filter((value) => !Number.isNaN(value)) : picked;
  };
  const train = valuesAt('train', trainRows);
  const sample = sortedSample(train);
  return (side, rows) => {
    const test = valuesAt(side, rows);
    const filled = { train: train.length, test: test.length };
    const samples = { train: sample, test: sortedSample(test) };
    return withGaps({ train: trainRows.length, test: rows.length }, filled, () =>
      ksTest({ values: { train, test }, samples, filled, designEffect: INDEPENDENT }),
    );
  };
}

function levelTester({ codes, levels }: CategoryColumn, trainRows: Uint32Array): Tester {
  const countsAt = (side: Side, rows: Uint32Array): Int32Array =>
    countLevels(Int32Array.from(pick(codes[side], rows)), levels.length);
  const train = countsAt('train', trainRows);
  return (side, rows) => {
    const test = countsAt(side, rows);
    const filled = { train: sum(train), test: sum(test) };
    return withGaps({ train: trainRows.length, test: rows.length }, filled, () =>
      testLevels({ train, test }),
    );
  };
}

export function subsetTester(column: DataColumn, trainRows: Uint32Array): Tester {
  return isNumeric(column) ? numberTester(column, trainRows) : levelTester(column, trainRows);
}
