// A classifier's confusion matrix, calibration and operating points, from classes that are known or expected.
import { classify } from '../../metrics/measure';
import { clamp } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { ClassesReport } from '../result';
import type { ScoredModel } from '../scored-model';
import { type ClassRows, thresholdCurves, type ThresholdSettings } from './thresholds';

type Curves = Pick<ClassesReport, 'threshold' | 'confusion' | 'calibration' | 'curves' | 'bestThreshold'>;

const CALIBRATION_BINS = 10;
/** The matrix grows with the square of the classes, and past this many would be most of the report. */
const MOST_CONFUSED = 200;

function confusionOf({ truth: { rows, cols, data } }: ClassRows, predicted: Int32Array): number[][] {
  const table = Array.from({ length: cols }, () => new Array<number>(cols).fill(0));
  for (let i = 0; i < rows; i++)
    for (let k = 0; k < cols; k++) table[k][predicted[i]] += data[i * cols + k] / rows;
  return table;
}

function calibrationOf(
  { truth: { rows, cols, data }, scores }: ClassRows,
  predicted: Int32Array,
  positive: number | null,
): NonNullable<Curves['calibration']>['train'] {
  const bins = Array.from({ length: CALIBRATION_BINS }, () => ({ score: 0, rate: 0, count: 0 }));
  for (let i = 0; i < rows; i++) {
    const at = i * cols + (positive ?? predicted[i]);
    const bin = bins[clamp(Math.floor(scores.data[at] * CALIBRATION_BINS), 0, CALIBRATION_BINS - 1)];
    bin.score += scores.data[at];
    bin.rate += data[at];
    bin.count++;
  }
  return bins
    .filter(({ count }) => count > 0)
    .map(({ score, rate, count }) => ({ score: score / count, rate: rate / count, share: count / rows }));
}

export function classCurves(
  { kind, rule }: ScoredModel,
  rows: PerSide<ClassRows>,
  settings: Pick<ThresholdSettings, 'lead' | 'prices' | 'logit'>,
): Curves {
  const { positive, threshold: inUse } = rule;
  const predicted = perSide((side) => classify(rows[side].scores, rule).predicted);
  return {
    confusion:
      rows.train.truth.cols > MOST_CONFUSED
        ? null
        : perSide((side) => confusionOf(rows[side], predicted[side])),
    calibration:
      kind === 'probabilities'
        ? perSide((side) => calibrationOf(rows[side], predicted[side], positive))
        : null,
    ...(positive === null || kind === 'classes'
      ? { threshold: null, curves: null, bestThreshold: null }
      : thresholdCurves(rows, { ...settings, positive, inUse })),
  };
}
