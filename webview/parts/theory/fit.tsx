import type { VNode } from 'preact';
import { formatCount, formatNumber } from '../../../src/core/format';
import type { FitProfile } from '../../../src/core/learners/ridge/result';
import type { PartialReport } from '../../../src/core/report/report';
import type { Side } from '../../../src/core/sides';
import type { PlotSpec, Series } from '../../charts/spec';
import { usePage, type WithReport } from '../../frame/context';
import { Plot } from '../../ui/plot';
import { LinkButton } from '../../ui/text';

const POINT_LABELS: Record<Side, string> = { train: 'Training', test: 'Test (predicted)' };

/** Two classes are fitted as their own numbers, or else as 0 and 1. */
function fittedName({ data, columns, classes }: PartialReport): string {
  const target = data.target ?? '';
  const isNumber = columns.some(({ name, type }) => name === target && type === 'number');
  return classes && !isNumber ? `${target} (1 is ${classes.names[1]})` : target;
}

interface FitProps extends WithReport {
  profile: FitProfile;
  /** Of the λ to draw. */
  index: number;
}

/** The ridge's fit and its band along one input. */
export function Fit({ report, profile, index }: FitProps): VNode | null {
  const { host } = usePage();
  const { column, x, points, typicalRow } = profile;
  const curve = profile.curves.at(index);
  if (!curve) return null;
  const target = fittedName(report);
  const open = (side: Side, row: number): void =>
    host?.send({ type: 'openCell', address: { side, row, column } });
  const rows = (side: Side): Series => ({
    label: POINT_LABELS[side],
    kind: 'points',
    tone: side,
    points: points[side].map((point) => ({
      x: point.x,
      y: point.y,
      note: point.row < 0 ? 'the mean of a few rows' : `line ${formatCount(point.line)}`,
    })),
    onPick: host ? (picked): void => open(side, points[side][picked].row) : undefined,
  });
  const spec: PlotSpec = {
    title: `Fit along ${column}`,
    description: `The fitted ${target} runs from ${formatNumber(curve.mean[0])} to ${formatNumber(curve.mean[x.length - 1])}.`,
    x: { label: column, date: report.columns.some(({ name, type }) => name === column && type === 'date') },
    y: { label: target },
    series: [
      {
        label: '90% band',
        kind: 'band',
        tone: 'ink',
        points: x.map((at, i) => ({ x: at, y: curve.high[i], low: curve.low[i] })),
      },
      rows('train'),
      { label: 'Fit', kind: 'line', tone: 'ink', points: x.map((at, i) => ({ x: at, y: curve.mean[i] })) },
      rows('test'),
    ],
  };
  const line = `line ${typicalRow.line}`;
  return (
    <div class="stack">
      <Plot spec={spec} />
      {report.columns.filter(({ role }) => role === 'input').length > 1 && (
        <p class="aside">
          Other inputs are held at a typical test row,{' '}
          {host ? <LinkButton onClick={() => open('test', typicalRow.row)}>{line}</LinkButton> : line} of{' '}
          {report.data.test.file}, and the fit moves each point there.
        </p>
      )}
    </div>
  );
}
