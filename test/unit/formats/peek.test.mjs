import { expect, test } from 'vitest';
import { peekTable } from '../../../src/core/formats/peek';
import { csvOf, noise, sourceOf } from '../../support/tables.mjs';

test("a peek gives each column's name, type, examples and header from the head alone", async () => {
  const source = sourceOf(
    `Sales\n${csvOf({ '😎': noise, '"day"': () => '2020-01-02', kind: (i) => 'ab'[i % 2] }, 80_000, ';')}`,
  );
  let bytesRead = 0;
  const counting = {
    ...source,
    read: (target, offset) => ((bytesRead += target.length), source.read(target, offset)),
  };
  expect((await peekTable(counting)).columns).toMatchObject([
    { name: '😎', type: 'number' },
    { name: 'day', type: 'date', range: { startLine: 1, startColumn: 3, endLine: 1, endColumn: 8 } },
    { name: 'kind', type: 'category', examples: ['a', 'b'] },
  ]);
  expect(bytesRead).toBeLessThan(source.size / 4);
});
