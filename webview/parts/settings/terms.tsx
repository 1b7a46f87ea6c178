// The user's own terms: what an outcome costs, what a row weighs, and how the rows are sliced.
import type { VNode } from 'preact';
import { PRICES, pricesOf, TOP } from '../../../src/core/options';
import { usePage, type WithHost } from '../../frame/context';
import { TextField } from '../../ui/toolkit';
import { ColumnPicker } from './controls';

export function TermControls({ host }: WithHost): VNode {
  const { cost, top, metric, sampleWeight, by } = host.options;
  const { report } = usePage().view;
  const prices = Object.entries(pricesOf({ cost }) ?? {}).map((pair) => pair.join('='));
  return (
    <>
      {(typeof report?.classes?.positive === 'string' || cost !== undefined) && (
        <TextField
          label="Price of each outcome"
          placeholder="Such as fp=5, fn=100"
          value={prices.join(', ')}
          check={(text) =>
            !text || PRICES.test(text) ? undefined : 'Price any of fp, fn, tp and tn, as in fp=5, fn=100.'
          }
          onChange={(text) =>
            host.change({ cost: text || undefined, ...(!text && metric === 'cost' && { metric: undefined }) })
          }
        />
      )}
      {(metric === 'precision-at-top' || top !== undefined) && (
        <TextField
          label="Rows at the top"
          placeholder="10%"
          value={String(top ?? '')}
          check={(text) =>
            !text || TOP.test(text) ? undefined : 'Enter a number of rows, or a share such as 5%.'
          }
          onChange={(text) => host.change({ top: text || undefined })}
        />
      )}
      <ColumnPicker
        label="Sample weight"
        none="Rows count equally"
        offers={({ type, role }) => type === 'number' && role !== 'target' && role !== 'prediction'}
        chosen={sampleWeight}
        onChange={(name) => host.change({ sampleWeight: name })}
      />
      <ColumnPicker
        label="Figures for each"
        none="All rows together"
        offers={({ type, role }) => type !== 'text' && role !== 'target' && role !== 'prediction'}
        chosen={by}
        onChange={(name) => host.change({ by: name })}
      />
    </>
  );
}
