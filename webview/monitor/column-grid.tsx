// Each input's shift in each batch, as a heat map.
import type { VNode } from 'preact';
import { formatCount, formatNumber } from '../../src/core/format';
import type { ColumnHistory } from '../../src/core/monitor/report';
import { usePaging } from '../widgets/paging';
import { Aside } from '../widgets/sentences';
import { spanText } from './figures';
import { opener, type PartProps } from './host';
import { shortName } from './metric-plot';

const [MOST_CELLS, COLUMNS_A_PAGE, AXIS_NAMES] = [100, 12, 6];
/** The shift that takes the full colour: about one standard deviation. */
const FULL_EFFECT = 0.4;

type Kind = 'broken' | 'shifted' | 'steady' | 'absent';
const KINDS: Record<Kind, string> = {
  steady: 'No shift',
  shifted: 'Shifted',
  broken: 'Broken',
  absent: 'Not compared',
};

interface Cell {
  kind: Kind;
  effect: number;
  /** The batch that it shows. */
  at: number;
}

/** Runs of neighbouring batches, so that a long history fits the width. */
export function runsOf(from: number, end: number): number[][] {
  const size = Math.ceil((end - from) / MOST_CELLS);
  return Array.from({ length: Math.ceil((end - from) / size) }, (_, k) => from + k * size).map((start) =>
    Array.from({ length: Math.min(size, end - start) }, (_, k) => start + k),
  );
}

/** A run shows its worst batch. */
export function cellsOf({ effects, shifted, broken }: ColumnHistory, runs: number[][]): Cell[] {
  const [isShifted, isBroken] = [new Set(shifted), new Set(broken)];
  const order: Kind[] = ['broken', 'shifted', 'steady', 'absent'];
  const cellAt = (at: number): Cell => ({
    kind: isBroken.has(at)
      ? 'broken'
      : isShifted.has(at)
        ? 'shifted'
        : effects[at] === null
          ? 'absent'
          : 'steady',
    effect: effects[at] ?? 0,
    at,
  });
  return runs.map(
    (run) =>
      run.map(cellAt).sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind) || b.effect - a.effect)[0],
  );
}

function summaryOf({ shifted, broken }: ColumnHistory, from: number): string {
  const counts = Object.entries({ broken, shifted: shifted.filter((at) => !broken.includes(at)) })
    .map(([kind, all]) => [kind, all.filter((at) => at >= from).length] as const)
    .filter(([, count]) => count > 0);
  return counts.map(([kind, count]) => `${kind} in ${formatCount(count)}`).join(', ') || 'steady';
}

export function ColumnGrid({
  report: { batches, columns },
  host,
  from,
}: PartProps & { from: number }): VNode {
  const { items, pager } = usePaging(columns, COLUMNS_A_PAGE, 'columns');
  const runs = runsOf(from, batches.length);
  const open = opener(host);
  const step = Math.ceil(runs.length / AXIS_NAMES);
  const titleOf = ({ name }: ColumnHistory, { kind, effect, at }: Cell): string =>
    `${name} in ${batches[at].name}: ${KINDS[kind].toLowerCase()}${kind === 'shifted' ? ` by ${formatNumber(effect, 2)}` : ''}`;
  const rows = items.map((column) => ({ column, cells: cellsOf(column, runs) }));
  const kinds = new Set(rows.flatMap(({ cells }) => cells.map(({ kind }) => kind)));
  const notes = [
    'The stronger the colour, the larger the shift from the reference. A shift alone raises no alert.',
    runs[0].length > 1 && `Each cell shows the worst of ${runs[0].length} batches.`,
  ];
  return (
    <>
      <ul class="legend">
        {(Object.keys(KINDS) as Kind[])
          .filter((kind) => kinds.has(kind))
          .map((kind) => (
            <li>
              <span class={`tile ${kind}`} />
              {KINDS[kind]}
            </li>
          ))}
      </ul>
      <table class={open ? 'heat picks' : 'heat'} aria-label="Shift of each column by batch">
        <tbody>
          {rows.map(({ column, cells }) => (
            <tr key={column.name}>
              <th scope="row" class="name">
                {column.name}
              </th>
              <td>
                <div class="tiles" aria-hidden="true">
                  {cells.map((cell) => (
                    <span
                      class={`tile ${cell.kind}`}
                      style={{ '--strength': Math.min(1, cell.effect / FULL_EFFECT) }}
                      title={titleOf(column, cell)}
                      onClick={() => open?.(batches[cell.at], column.name)}
                    />
                  ))}
                </div>
              </td>
              <td class="aside">{summaryOf(column, from)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot aria-hidden="true">
          <tr>
            <td />
            <td>
              <div class="cell-names" style={{ '--cells': runs.length, '--step': step }}>
                {runs
                  .filter((_, k) => k % step === 0 && k + 0.7 * step <= runs.length)
                  .map((run) => (
                    <span title={spanText(run.map((at) => batches[at].name))}>
                      {shortName(batches[run[0]].name)}
                    </span>
                  ))}
              </div>
            </td>
            <td />
          </tr>
        </tfoot>
      </table>
      {pager}
      <Aside text={notes.filter(Boolean).join(' ')} />
    </>
  );
}
