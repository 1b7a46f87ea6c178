import { expect, it } from 'vitest';
import { Cancelled } from '../../src/core/runtime/errors';
import { cancellable } from '../../src/core/runtime/executor';

it('sends out two tasks a thread at once, and refuses those that still wait when the run is cancelled', async () => {
  const [started, ends] = [[], []];
  const run = (_, input) => new Promise((end) => (started.push(input), ends.push(() => end(input))));
  let isCancelled = false;
  const executor = cancellable({ threads: 1, run }, () => isCancelled);
  const results = [0, 1, 2, 3, 4].map((input) => executor.run(null, input));
  expect(started).toEqual([0, 1]);
  ends[0]();
  await results[0];
  expect(started).toEqual([0, 1, 2]);
  isCancelled = true;
  for (const end of ends) end();
  const settled = await Promise.allSettled(results);
  expect(settled.map(({ value, reason }) => value ?? reason instanceof Cancelled)).toEqual([
    0,
    1,
    2,
    true,
    true,
  ]);
});
