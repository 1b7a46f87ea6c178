import { plural } from '../../core/format';
import { InputError } from '../../core/runtime/errors';
import type { Session } from '../session';
import { pick } from './pick';

/** Asks what to do with the labels of these test rows, and does it. */
export async function manageLabels(session: Session): Promise<void> {
  await session.finished();
  const [inUse, setAside] = [session.options.enteredLabels.length, session.state.setAsideLabels.length];
  const choices = [
    {
      label: `Apply ${plural(setAside, 'label')}`,
      detail: 'Set aside; goes by the row numbers, so it is right only if no row has moved',
      count: setAside,
      value: () => session.settleLabels('apply'),
    },
    {
      label: `Discard ${plural(setAside, 'label')}`,
      detail: 'Set aside',
      count: setAside,
      value: () => session.settleLabels('discard'),
    },
    {
      label: `Remove ${plural(inUse, 'label')}`,
      detail: 'In use now',
      count: inUse,
      value: () => session.apply({}, ['enteredLabels']),
    },
  ].filter(({ count }) => count > 0);
  if (choices.length === 0) throw new InputError('No labels have been entered for these test rows.');
  await (
    await pick({ title: 'Entered labels', placeholder: 'What should happen to them?' }, choices)
  )();
}
