import type { VNode } from 'preact';
import { formatCount, formatPercent } from '../../../src/core/format';
import type { PerSide } from '../../../src/core/sides';
import { Table } from '../../ui/table';
import { cssPercent } from '../../widgets/bar';
import { usePaging } from '../../widgets/paging';
import { Scrolls } from '../../widgets/scrolls';
import { Topic } from '../../widgets/sentences';

/** More classes than this do not fit across half the panel, so their commonest mistakes are listed. */
const MOST_IN_MATRIX = 6;

interface ConfusionProps {
  names: string[];
  confusion: PerSide<number[][]>;
  testRows: number;
  isObserved: boolean;
}

function Matrix({ names, confusion: { train, test }, testRows, isObserved }: ConfusionProps): VNode {
  const title = `${isObserved ? 'Observed' : 'Expected'} confusion matrix`;
  const cell = (actual: number, predicted: number): VNode => {
    const share = test[actual][predicted];
    const ofClass = share / test[actual].reduce((sum, one) => sum + one, 0) || 0;
    return (
      <div
        class={`cell tone-${actual === predicted ? 'green' : 'test'}`}
        style={{ '--share': cssPercent(ofClass) }}
      >
        <b>{formatCount(share * testRows)}</b>
        <div class="aside">{`${formatPercent(train[actual][predicted])} → ${formatPercent(share)}`}</div>
      </div>
    );
  };
  return (
    <Topic title={title} purpose="Test rows, and their share of all rows: training → test.">
      <div class="confusion">
        <Scrolls label="Confusion matrix">
          <Table
            label={title}
            columns={[{ title: 'True class' }, ...names.map((name) => ({ title: `Predicted ${name}` }))]}
            rows={names.map((name, actual) => [
              name,
              ...names.map((_, predicted) => cell(actual, predicted)),
            ])}
          />
        </Scrolls>
      </div>
    </Topic>
  );
}

function Mistakes({ names, confusion: { train, test }, testRows, isObserved }: ConfusionProps): VNode {
  const all = test
    .flatMap((shares, actual) => shares.map((share, predicted) => ({ actual, predicted, share })))
    .filter(({ actual, predicted, share }) => actual !== predicted && Math.round(share * testRows) > 0)
    .sort((a, b) => b.share - a.share);
  const title = `${isObserved ? 'Observed' : 'Expected'} confusions`;
  const { items, pager } = usePaging(all, 10, 'mistakes');
  return (
    <Topic title={title} purpose="Each mistake that comes to at least one test row, commonest first.">
      {all.length === 0 && <p>No one mistake comes to a whole row.</p>}
      {all.length > 0 && (
        <Table
          label={title}
          columns={[
            { title: 'True class' },
            { title: 'Predicted' },
            ...['Test rows', 'Share', 'In training'].map((name) => ({ title: name, numeric: true })),
          ]}
          rows={items.map(({ actual, predicted, share }) => [
            <span class="name">{names[actual]}</span>,
            <span class="name">{names[predicted]}</span>,
            formatCount(share * testRows),
            formatPercent(share),
            formatPercent(train[actual][predicted]),
          ])}
        />
      )}
      {pager}
    </Topic>
  );
}

export function Confusion(props: ConfusionProps): VNode {
  return props.names.length > MOST_IN_MATRIX ? <Mistakes {...props} /> : <Matrix {...props} />;
}
