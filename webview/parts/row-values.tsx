// One row of a file that has no text to open.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RowValues } from '../../src/protocol';
import { Table } from '../ui/table';
import { LinkButton } from '../ui/text';

export interface ShownRow {
  row: RowValues;
  /** The cell to mark. */
  column?: string;
}

export function RowValuesCard({ shown, onClose }: { shown: ShownRow; onClose: () => void }): VNode {
  const { file, line, cells } = shown.row;
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    card.current?.focus();
    card.current?.querySelector('mark')?.scrollIntoView({ block: 'nearest' });
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, [shown]);
  const title = `${file}, ${/\.([ct]sv|jsonl?|ndjson)(\.gz)?$/i.test(file) ? 'line' : 'row'} ${line}`;
  return (
    <div
      ref={card}
      class="row-values floating stack"
      role="dialog"
      aria-label={title}
      tabIndex={0}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <div class="spread">
        <b>{title}</b>
        <LinkButton onClick={onClose}>Close</LinkButton>
      </div>
      <Table
        label="The row’s values"
        columns={[{ title: 'Column' }, { title: 'Value' }]}
        rows={cells.map(({ column, value }) => {
          const text = value ?? <i class="muted">missing</i>;
          return [column, column === shown.column ? <mark>{text}</mark> : text];
        })}
      />
    </div>
  );
}
