import type { VNode } from 'preact';
import { type ColumnReport, type Distribution, isShiftedInput } from '../../../src/core/shift/result';
import { SIDES, type Side } from '../../../src/core/sides';
import { Bar } from '../../widgets/bar';
import { ROLE_NAMES } from '../../wording';

/** Both sides' outlines at thumbnail size. */
function Sparkline({ distribution }: { distribution: Distribution }): VNode {
  const top = Math.max(...distribution.train, ...distribution.test) || 1;
  const height = (share: number): string => (1 - share / top).toFixed(3);
  const outline = (side: Side): string => {
    const shares = distribution[side];
    if (distribution.edges)
      return `M0 1${shares.map((share, bin) => `V${height(share)}H${bin + 1}`).join('')}V1`;
    const offset = side === 'train' ? 0.1 : 0.52;
    return shares.map((share, level) => `M${level + offset} 1V${height(share)}h0.34V1`).join('');
  };
  return (
    <svg
      class="sparkline"
      viewBox={`0 0 ${distribution.train.length} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {SIDES.filter((side) => distribution[side].some(Boolean)).map((side) => (
        <path class={`tone-${side}`} d={outline(side)} />
      ))}
    </svg>
  );
}

interface EntryProps {
  column: ColumnReport;
  selected: boolean;
  onClick: () => void;
}

export function ColumnEntry({ column, selected, onClick }: EntryProps): VNode {
  const { name, role, shifted, effect, change, reason, distribution } = column;
  const kind = isShiftedInput(column) ? 'input' : role;
  const tag = kind === 'input' ? shifted && 'shifted' : ROLE_NAMES[role].toLowerCase();
  const aside = shifted ? change : (reason ?? change);
  return (
    <button type="button" class="column" aria-current={selected} onClick={onClick}>
      <span class="column-text">
        <span>
          <b title={name}>{name}</b>
          {tag && <span class={`tag ${kind}`}>{tag}</span>}
        </span>
        <span class="aside" title={aside}>
          {aside}
        </span>
      </span>
      {distribution ? <Sparkline distribution={distribution} /> : <span />}
      {effect !== null && (
        <span class="numeric">
          {effect.toFixed(2)}
          <Bar tone={shifted ? 'ink' : 'muted'} length={effect} />
        </span>
      )}
    </button>
  );
}
