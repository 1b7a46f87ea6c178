// Estimates with their intervals on one scale, each also written out.
import type { ComponentChildren, VNode } from 'preact';
import type { Metric } from '../../src/core/metrics/metric';
import type { Tone } from '../charts/spec';
import { figureText } from '../wording';
import { cssPercent } from './bar';
import { scaleOf } from './range-scale';

export interface Range {
  label: ComponentChildren;
  /** Under the label. */
  note?: ComponentChildren;
  tone: Tone;
  /** Null keeps the row's place until there is a figure. */
  estimate: number | null;
  low?: number | null;
  high?: number | null;
  /** The same figure on the training rows, drawn as a ring. */
  training?: number | null;
  /** Drawn as a bar, and written out where there is no estimate. */
  limit?: number | null;
  /** The figure to read first. */
  leads?: boolean;
}

interface RangeTableProps {
  label: string;
  ranges: Range[];
  format: (value: number) => string;
  /** Scores where higher is better lie between 0 and 1. With neither, the values are shares. */
  better?: Metric['better'];
}

const DIRECTIONS = { lower: '← better', higher: 'better →', zero: '0 is best' };

function Track({ range, place }: { range: Range; place: (value: number) => string }): VNode {
  const { tone, estimate, low = null, high = null, training = null, limit = null } = range;
  return (
    <span class={`track tone-${tone}`}>
      {low !== null && high !== null && (
        <span class="interval" style={{ '--from': place(low), '--to': place(high) }} />
      )}
      {training !== null && <span class="mark ring tone-train" style={{ '--at': place(training) }} />}
      {limit !== null && <span class="mark limit" style={{ '--at': place(limit) }} />}
      {estimate !== null && <span class="mark" style={{ '--at': place(estimate) }} />}
    </span>
  );
}

export function RangeTable({ label, ranges, format, better }: RangeTableProps): VNode {
  const values = ranges.flatMap(({ estimate, low, high, training, limit }) => [
    estimate,
    low,
    high,
    training,
    limit,
  ]);
  const [min, max] = scaleOf(
    values.filter((value) => typeof value === 'number'),
    better,
  );
  const place = (value: number): string => cssPercent((value - min) / (max - min));
  return (
    <table class="ranges" aria-label={label}>
      <tbody>
        {ranges.map((range) => (
          <tr class={range.leads ? 'leads' : undefined}>
            <th scope="row">
              {range.label}
              {range.note && <div class="aside">{range.note}</div>}
            </th>
            <td class="track-cell">
              <Track range={range} place={place} />
            </td>
            <td class="numeric">
              <span class="estimate">{figureText(range.estimate ?? range.limit, format)}</span>
              {typeof range.low === 'number' && typeof range.high === 'number' && range.low < range.high && (
                <div class="aside">{`${format(range.low)} to ${format(range.high)}`}</div>
              )}
            </td>
          </tr>
        ))}
      </tbody>
      <tfoot aria-hidden="true">
        <tr>
          <td />
          <td class="track-cell">
            <span class="scale">
              <span>{format(min)}</span>
              <span class="direction">{better && DIRECTIONS[better]}</span>
              <span>{format(max)}</span>
            </span>
          </td>
          <td />
        </tr>
      </tfoot>
    </table>
  );
}
