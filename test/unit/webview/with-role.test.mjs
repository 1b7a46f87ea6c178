import { describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { hostOf } from '../../../webview/frame/context';
import { withRole } from '../../../webview/parts/settings/with-role';

const report = {
  columns: [
    { name: 'y', role: 'target' },
    { name: 'shop', role: 'group' },
    { name: 'x', role: 'input' },
  ],
  classes: { names: ['no', 'yes'] },
};
const change = (options, name, role) =>
  withRole(parseOptions({ train: 'a.csv', ...options }), report, name, role);

describe('giving a column a role', () => {
  it('leaves the other columns’ roles alone', () => {
    expect(change({ prediction: 'p', ignore: ['z'] }, 'x', 'ignored')).toStrictEqual({
      ignore: ['z', 'x'],
      include: [],
    });
  });

  it('takes away a role that was only detected', () => {
    expect(change({}, 'y', 'input')).toMatchObject({ target: null, include: ['y'] });
    expect(change({}, 'shop', 'input')).toMatchObject({ group: null });
  });

  it('adds a model after the others, and drops one from among them', () => {
    expect(change({ prediction: 'p' }, 'x', 'prediction').prediction).toEqual(['p', 'x']);
    expect(change({ prediction: ['p', 'x'] }, 'x', 'input').prediction).toBe('p');
  });

  it('drops a pattern with any of its columns', () => {
    expect(change({ prediction: ['p_*', 'q'] }, 'p_yes', 'ignored').prediction).toBe('q');
  });

  it('names the options that it unsets, since a message drops undefined', () => {
    const options = parseOptions({ train: 'a.csv', weights: 'column:x', along: 'x' });
    const sent = [];
    hostOf(options, (message) => sent.push(message)).change(withRole(options, report, 'x', 'target'));
    expect(sent).toStrictEqual([
      {
        type: 'changeOptions',
        options: { ignore: [], include: [], target: 'x' },
        unset: ['weights', 'along'],
      },
    ]);
  });
});
