// Entered labels that have no row among the test rows as they are now.
import type { VNode } from 'preact';
import { plural } from '../../../src/core/format';
import { usePage } from '../../frame/context';
import { Table } from '../../ui/table';
import { Button } from '../../ui/toolkit';
import { Disclosure } from '../../widgets/disclosure';
import { Notice } from '../../widgets/sentences';
import { ConfirmedLink } from './confirmed-link';

export function SetAside({ target }: { target: string | null }): VNode | null {
  const { host, view } = usePage();
  const labels = view.setAsideLabels;
  if (!host || labels.length === 0) return null;
  const ours = labels.filter((label) => (label.target ?? target) === target).length;
  const causes = [
    ours > 0 && `${plural(ours, 'label')} whose row is gone or has changed`,
    ours < labels.length && `${plural(labels.length - ours, 'label')} for another target`,
  ];
  return (
    <div class="stack" role="group" aria-label="Labels set aside">
      <Notice
        level={ours > 0 ? 'caution' : 'info'}
        text={`Set aside: ${causes.filter(Boolean).join(', and ')}. Such labels are kept and saved, and count again when their rows return.`}
      />
      <Disclosure id="set-aside-labels" summary="Labels set aside">
        <Table
          label="Labels set aside"
          columns={[{ title: 'Was on data row' }, { title: 'Target' }, { title: 'Label' }]}
          rows={labels.map((one) => [String(one.row + 1), one.target ?? target ?? '', one.label])}
        />
        <div class="row">
          {ours > 0 && (
            <Button onClick={() => host.send({ type: 'settleLabels', action: 'apply' })}>
              Apply to the same row numbers
            </Button>
          )}
          <ConfirmedLink
            text="Discard them"
            again={`Click again to discard ${plural(labels.length, 'label')}`}
            onConfirm={() => host.send({ type: 'settleLabels', action: 'discard' })}
          />
        </div>
      </Disclosure>
    </div>
  );
}
