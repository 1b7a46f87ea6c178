import { formatDate, formatNumber, formatPercent, listWords } from '../../core/format';
import type { DataReport } from '../../core/report/report';
import type { ColumnReport, ColumnSide } from '../../core/shift/result';
import { type Side, SIDES } from '../../core/sides';
import { escapeMarkdown } from '../plain-text';

const MEASURES = {
  ks: 'KS distance',
  'total-variation': 'total variation',
  'missing-rate': 'gap in missing rate',
  words: 'distance of its words',
};
const ROLES = {
  target: 'the target',
  prediction: "your model's predictions",
  weight: 'your weights',
  group: 'the group',
};
const BARS = '▁▂▃▄▅▆▇█';

/** The Markdown of a header's hover. */
export function columnSummary(column: ColumnReport, data: DataReport): string {
  const { name, type, effect, measure, psi, change, unseen } = column;
  const facts = [
    change,
    effect !== null && measure !== null && `${MEASURES[measure]} ${formatNumber(effect, 2)}`,
    typeof psi === 'number' && `PSI ${psi.toFixed(2)}`,
    unseen?.levels.length &&
      `new in ${formatPercent(unseen.share)} of test rows: ${listWords(unseen.levels)}`,
  ].filter((fact) => typeof fact === 'string' && fact !== '');
  return [
    `**${escapeMarkdown(name.trim())}** (${type}): ${escapeMarkdown(standing(column))}`,
    escapeMarkdown(facts.join(' · ')),
    sidesTable(column, data),
  ].join('\n\n');
}

function standing({ role, reason, shifted }: ColumnReport): string {
  if (role === 'ignored') return `left out${reason ? ` (${reason})` : ''}${shifted ? ', shifted' : ''}`;
  if (role === 'input') return shifted ? 'shifted' : 'not shifted';
  return shifted ? `${ROLES[role]}, shifted` : ROLES[role];
}

function sidesTable(column: ColumnReport, data: DataReport): string {
  const format = column.type === 'date' ? formatDate : (value: number): string => formatNumber(value, 4);
  const shown = (value: number | null): string => (value === null ? '' : format(value));
  const span = ({ min, max }: ColumnSide): string => (min === null ? '' : `${shown(min)} to ${shown(max)}`);
  const cells: Record<string, (side: Side) => string> = {
    mean: (side) => shown(column[side].mean),
    range: (side) => span(column[side]),
    missing: (side) => formatPercent(column[side].missing / data[side].rows),
    shape: (side) => sparkline(column, side),
  };
  const filled = Object.entries(cells).filter(([, cell]) => SIDES.some(cell));
  // A hover's table has no padding of its own.
  const line = (row: string[]): string => `| ${row.join('&emsp;| ')} |`;
  return [
    line(['', ...filled.map(([heading]) => heading)]),
    `|${' :-- |'.repeat(filled.length + 1)}`,
    ...SIDES.map((side) =>
      line([side === 'train' ? 'training' : 'test', ...filled.map(([, cell]) => cell(side))]),
    ),
  ].join('\n');
}

/** Both sides share one scale. */
function sparkline({ distribution }: ColumnReport, side: Side): string {
  if (!distribution?.[side].some((share) => share > 0)) return '';
  const tallest = Math.max(...distribution.train, ...distribution.test);
  const bars = distribution[side].map((share) => BARS[Math.round(((BARS.length - 1) * share) / tallest)]);
  return `\`${bars.join('')}\``;
}
