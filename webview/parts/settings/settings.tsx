// These controls stay after a failure, since they are what can mend it.
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { CONDITION, CONDITION_FORMS } from '../../../src/core/options';
import { usePage, type WithHost } from '../../frame/context';
import { TextField } from '../../ui/toolkit';
import { Disclosure } from '../../widgets/disclosure';
import { Aside } from '../../widgets/sentences';
import { Changes } from './changes';
import { IncludeRows, listOf, NumberField, OptionList } from './controls';
import { Reading } from './reading';
import { Reversed } from './reversed';
import { Subject } from './subject';

const READING = 'formats';

function Pipeline({ host }: WithHost): VNode {
  const { seed, failOn, window } = host.options;
  const hasTimeline = Boolean(usePage().view.report?.timeline);
  const isValid = (text: string): boolean => listOf(text).every((condition) => CONDITION.test(condition));
  return (
    <>
      <div class="fields">
        <NumberField
          label="Random seed"
          rule="whole"
          placeholder="1"
          value={seed}
          onChange={(value) => host.change({ seed: value })}
        />
        <TextField
          label="Fail a pipeline on"
          placeholder="Such as data, rmse>40"
          value={failOn.join(', ')}
          check={(text) => (isValid(text) ? undefined : `Each must be ${CONDITION_FORMS}.`)}
          onChange={(text) => host.change({ failOn: listOf(text) })}
        />
        {failOn.length > 0 && (
          <OptionList
            host={host}
            label="If it cannot be decided"
            name="whenUnsure"
            names={{ fail: 'Fail', pass: 'Pass' }}
          />
        )}
        {((failOn.length > 0 && hasTimeline) || window !== 'all') && (
          <OptionList
            host={host}
            label="Judged on"
            name="window"
            names={{ all: 'All test rows', last: 'The latest window' }}
          />
        )}
      </div>
      <Aside text="The conditions go into a saved analysis, where they set the command line’s exit code." />
      <IncludeRows host={host} />
    </>
  );
}

export function Settings({ host }: WithHost): VNode {
  const { view, memory, remember } = usePage();
  const failed = view.status === 'failed';
  useEffect(() => {
    if (failed && !memory.open.includes(READING)) remember({ open: [...memory.open, READING] });
  }, [failed]);
  return (
    <>
      <Subject host={host} />
      <Reversed host={host} />
      <Changes host={host} />
      <Disclosure id={READING} summary="File format">
        <Reading host={host} />
      </Disclosure>
      <Disclosure id="pipeline" summary="Seed and pipeline gate">
        <Pipeline host={host} />
      </Disclosure>
    </>
  );
}
