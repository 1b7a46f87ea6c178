import type { VNode } from 'preact';
import type { ClassesReport } from '../../../src/core/forecast/result';
import { formatPercent } from '../../../src/core/format';
import { usePaging } from '../../widgets/paging';
import { RangeTable } from '../../widgets/range-table';
import { Topic } from '../../widgets/sentences';

const PAGE_SIZE = 8;

export function ClassShares({
  classes: { names, train, test, observed },
}: {
  classes: ClassesReport;
}): VNode {
  const all = names.map((name, index) => ({ ...test[index], name, training: train[index] }));
  const isLong = all.length > PAGE_SIZE;
  if (isLong) all.sort((a, b) => Math.abs(b.estimate - b.training) - Math.abs(a.estimate - a.training));
  const { items, pager } = usePaging(all, PAGE_SIZE, 'classes');
  return (
    <Topic
      title={`${observed ? 'Observed' : 'Expected'} share of each class`}
      purpose={`Among the test rows${observed ? '' : ', with a 90% interval'}. The ring is the training share.${isLong ? ' Largest change first.' : ''}`}
    >
      <RangeTable
        label="Class shares"
        format={formatPercent}
        ranges={items.map((share) => ({
          ...share,
          label: share.name,
          note: `${formatPercent(share.training)} in training`,
          tone: 'test',
        }))}
      />
      {pager}
    </Topic>
  );
}
