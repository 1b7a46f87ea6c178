import type { ClassesReport, OperatingPoint } from '../../../src/core/forecast/result';
import { formatNumber, formatPercent } from '../../../src/core/format';
import { SIDES, type PerSide } from '../../../src/core/sides';
import type { Axis, Handle, PlotSpec, Point, Series } from '../../charts/spec';
import { sideNames } from '../../wording';

const DIAGONAL = [
  { x: 0, y: 0 },
  { x: 1, y: 1 },
];

function shareAxis(label: string): Axis {
  return { label, min: 0, max: 1, format: formatPercent };
}

function diagonal(label: string): Series {
  return { label, kind: 'line', tone: 'muted', dash: 'dotted', points: DIAGONAL };
}

export function calibrationPlot({ calibration, positive, source }: ClassesReport): PlotSpec | null {
  if (!calibration) return null;
  return {
    title: 'Calibration',
    description: 'How often a class is the true one, against the probability that the model gives it.',
    x: shareAxis(`Predicted probability of ${positive ?? 'the top class'}`),
    y: shareAxis(positive === null ? 'Share that is right' : `Share that is ${positive}`),
    series: [
      diagonal('Perfect'),
      ...SIDES.map((side): Series => ({
        label: sideNames({ source })[side],
        kind: 'line',
        tone: side,
        marked: true,
        points: calibration[side].map(({ score, rate, share }) => ({
          x: score,
          y: rate,
          note: `${formatPercent(share)} of rows, near ${formatPercent(score)}`,
        })),
      })),
    ],
  };
}

const CURVES = {
  roc: {
    title: 'ROC curve',
    x: 'False positive rate',
    y: 'Recall',
    place: (point: OperatingPoint): Point => ({ x: point.falsePositiveRate, y: point.recall }),
  },
  precisionRecall: {
    title: 'Precision-recall curve',
    x: 'Recall',
    y: 'Precision',
    place: (point: OperatingPoint): Point => ({ x: point.recall, y: point.precision }),
  },
};

/** Both sides' curves with the threshold marked. The test side's marker can be dragged. */
export function curvePlot(
  kind: keyof typeof CURVES,
  curves: PerSide<OperatingPoint[]>,
  names: PerSide<string>,
  handle: Omit<Handle, 'path'>,
): PlotSpec {
  const { title, x, y, place } = CURVES[kind];
  const pathOf = (points: OperatingPoint[]): Point[] =>
    points.map((point) => ({ ...place(point), note: `Threshold ${formatNumber(point.threshold)}` }));
  const series = SIDES.flatMap((side): Series[] => {
    const [label, points] = [names[side], pathOf(curves[side])];
    return [
      { label, tone: side, kind: 'line', points },
      {
        label: `${label}, in use`,
        tone: side,
        kind: 'points',
        marked: true,
        unlisted: true,
        points: [points[handle.index]],
      },
    ];
  });
  return {
    title,
    description: `${y} against ${x.toLowerCase()} at each threshold, in training and on the test rows.`,
    x: shareAxis(x),
    y: shareAxis(y),
    series: kind === 'roc' ? [diagonal('Chance'), ...series] : series,
    handle: { ...handle, path: pathOf(curves.test) },
  };
}
