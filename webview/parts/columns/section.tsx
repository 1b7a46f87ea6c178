import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatCount, plural } from '../../../src/core/format';
import type { PartialReport } from '../../../src/core/report/report';
import { type ColumnReport, isComparedInput } from '../../../src/core/shift/result';
import { usePage, type WithReport } from '../../frame/context';
import type { Section } from '../../frame/section';
import { TextField } from '../../ui/toolkit';
import { usePaging } from '../../widgets/paging';
import { Aside, Reason, Sentence } from '../../widgets/sentences';
import { pText } from '../../wording';
import { ColumnDetail } from './detail';
import { ColumnEntry } from './entry';
import { useReveal } from './reveal';

const PAGE_SIZE = 10;

function summaryOf({ columns, shift }: PartialReport): string {
  const inputs = columns.filter(isComparedInput);
  const shifted = inputs.filter((column) => column.shifted).length;
  const count = `${shifted ? formatCount(shifted) : 'None'} of ${plural(inputs.length, 'input')} shifted.`;
  const joint = shift?.joint;
  if (!joint) return count;
  const evidence = `AUC ${joint.auc.toFixed(2)}, where 0.5 is chance; ${pText(joint.pValue)}`;
  return `${count} Taken together, the inputs ${joint.detected ? 'can' : 'can hardly'} tell test rows from training rows (${evidence}).`;
}

function Columns({ report }: WithReport): VNode {
  const { columns } = report;
  const { memory, remember, view } = usePage();
  const [filter, setFilter] = useState('');
  const [reveals, setReveals] = useState(0);
  const grid = useRef<HTMLDivElement>(null);
  const matches = (text: string): ColumnReport[] =>
    columns.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  const { items, pager, turnTo } = usePaging(matches(filter), PAGE_SIZE, 'columns');
  const selected = columns.find(({ name }) => name === memory.column) ?? columns.at(0);

  function search(text: string): void {
    setFilter(text);
    turnTo(0);
    remember({ column: matches(text).at(0)?.name ?? memory.column });
  }

  function select(name: string): void {
    remember({ column: name });
    // In a narrow panel the plot lies below the list.
    grid.current?.querySelector('.plot')?.scrollIntoView({ block: 'nearest' });
  }

  useReveal((column) => {
    setFilter('');
    turnTo(
      Math.max(
        0,
        columns.findIndex(({ name }) => name === column),
      ),
    );
    remember({ column });
    setReveals(reveals + 1);
  });
  useLayoutEffect(() => {
    if (reveals === 0) return;
    grid.current?.querySelector<HTMLElement>('[aria-current="true"]')?.focus({ preventScroll: true });
    grid.current?.querySelector('.column-detail')?.scrollIntoView();
  }, [reveals]);

  return (
    <>
      <Sentence text={summaryOf(report)} />
      <Reason of={report.shift} />
      <div ref={grid} class="grid">
        <div class="stack">
          {!view.printing && columns.length > PAGE_SIZE && (
            <TextField label="Find a column" value={filter} onChange={search} live />
          )}
          <div class="stack columns">
            <div class="column-head aside">
              <span>Column</span>
              <span>Shift, 0 to 1</span>
            </div>
            {items.map((column) => (
              <ColumnEntry
                key={column.name}
                column={column}
                selected={column === selected}
                onClick={() => select(column.name)}
              />
            ))}
            {pager}
          </div>
          {items.length === 0 && <Aside text="No column has that in its name." />}
        </div>
        {selected && <ColumnDetail column={selected} report={report} />}
      </div>
    </>
  );
}

export const columnsSection: Section = { id: 'columns', title: 'Columns', Content: Columns };
