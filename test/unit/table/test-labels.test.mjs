import { describe, expect, test } from 'vitest';
import { loadTestLabels } from '../../../src/core/table/labels/test-labels';
import { StageCache } from '../../../src/core/runtime/cache';
import { context, csvOf, load, noise, optionsOf, sourceOf } from '../../support/tables.mjs';

const _ = NaN;
const filesWith = (y, id = (i) => `00${i}`) => [
  csvOf({ id: (i) => id(100 + i), x: noise, y }, 30),
  csvOf({ id, x: (i) => noise(50 + i) }, 6),
];
const NUMBERS = filesWith((i) => noise(-i));
const CLASSES = filesWith((i) => ['cat', 'dog', 'eel'][i % 3]);

async function labelsOf(files, text, options = {}) {
  const dataset = await load(files[0], files[1], { target: 'y', ...options });
  const source = text === undefined ? undefined : sourceOf(text, 'labels.csv');
  const { labels, findings } = await loadTestLabels(dataset, source, optionsOf(options), {
    ...context,
    cache: new StageCache(),
  });
  return {
    labels: [...labels],
    codes: findings.filter(({ severity }) => severity !== 'info').map(({ code }) => code),
    findings,
    dataset,
  };
}

describe('a labels file', () => {
  test.each([
    ['by id, in any order', 'id,y\n004,7\n001,-1\n', [_, -1, _, _, 7, _]],
    ['by an id that lost its zeros', 'y,id\n7,4\n2.5,1.0\n', [_, 2.5, _, _, 7, _]],
    ['by row', 'row,y\n5,7\n0,2\n3,\n', [2, _, _, _, _, 7]],
    ['by id where row is out of date', 'row,line,id,y\n0,2,003,7\n', [_, _, _, 7, _, _]],
    ['under another heading', 'row,truth\n1,7\n', [_, 7, _, _, _, _]],
    ['row for row', 'y\n1\n2\n3\n4\n5\n6\n', [1, 2, 3, 4, 5, 6]],
    ['with no header', '1.5\n2\n3\n4\n5\n6\n', [1.5, 2, 3, 4, 5, 6]],
    ['with blank lines for gaps', 'y\n\n2\n\n4\n5\n6\n', [_, 2, _, 4, 5, 6]],
    ["with pandas' index", ',y\n9,1\n8,2\n7,3\n6,4\n5,5\n4,6\n', [1, 2, 3, 4, 5, 6]],
    ['with decimal commas', 'row;y\n0;1,5\n1;2,25\n', [1.5, 2.25, _, _, _, _]],
    ['not yet filled in', 'row,line,id,y\n0,2,000,\n1,3,001,\n', [_, _, _, _, _, _]],
  ])('is joined %s', async (_name, text, labels) => {
    expect(await labelsOf(NUMBERS, text)).toMatchObject({ labels, codes: [] });
  });

  test.each(['y\ndog\nCat\neel\ndog\nNA\ncat\n', 'dog\nCat\neel\ndog\nNA\ncat\n'])(
    'names classes in %j',
    async (text) => {
      expect(await labelsOf(CLASSES, text)).toMatchObject({ labels: [1, 0, 2, 1, _, 0], codes: [] });
    },
  );

  test('says which labels it could not use', async () => {
    const { labels, findings } = await labelsOf(NUMBERS, 'row,y\n0,1\n9,2\n1,many\n');
    expect(labels).toEqual([1, _, _, _, _, _]);
    expect(findings).toMatchObject([
      { code: 'unmatched-labels', file: 'labels.csv', line: 3 },
      { code: 'unreadable-label', line: 4 },
    ]);
    expect(await labelsOf(CLASSES, 'row,y\n0,fox\n')).toMatchObject({
      labels: [expect.toSatisfy((label) => label < 0), _, _, _, _, _],
      codes: ['unseen-class'],
    });
  });

  test.each([
    ['y\n1\n2\n', '2 labels for the 6 rows'],
    ['id,y\nzz,1\n', 'No row of labels.csv matches'],
    ['row,y\n1.5,1\n', '"1.5" on line 2'],
    ['row,y\n1,1\n1,2\n', 'Line 3 of labels.csv gives a second'],
    ['row,a,b\n1,1,2\n', 'no column `y`'],
    ['row,x,y\n0,1000,1\n1,2000,2\n', 'made for other rows'],
  ])('%j is refused', (text, message) => expect(labelsOf(NUMBERS, text)).rejects.toThrow(message));

  test('honours more spellings of a gap', async () => {
    const { labels } = await labelsOf(NUMBERS, 'row,y\n0,-9\n1,-8\n2,-7\n', {
      missing: ['-9', 'y=-8', 'x=-7'],
    });
    expect(labels).toEqual([_, _, -7, _, _, _]);
  });

  test('may hold the inputs rounded', async () => {
    const text = csvOf({ row: (i) => i, x: (i) => Math.round(noise(50 + i)), y: (i) => i }, 6);
    expect((await labelsOf(NUMBERS, text)).labels).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test('needs `row` where ids repeat', async () => {
    const grouped = filesWith(noise, (i) => `P${i >> 1}`);
    expect((await labelsOf(grouped, 'row,id,y\n3,P1,7\n')).labels).toEqual([_, _, _, 7, _, _]);
    await expect(labelsOf(grouped, 'id,y\nP1,7\n')).rejects.toThrow('several rows');
  });

  test("with a split, `row` counts the whole file's rows", async () => {
    const files = [csvOf({ x: noise, y: (i) => (i < 27 ? noise(-i) : '') }, 30), undefined];
    expect((await labelsOf(files, 'row,y\n28,7\n', { split: 'last:3' })).labels).toEqual([_, 7, _]);
    expect((await labelsOf(files, 'y\n1\n2\n3\n', { split: 'last:3' })).labels).toEqual([1, 2, 3]);
  });
});

test("entered labels overlay the file's, which overlay the test file's, and the dataset keeps its own", async () => {
  const files = [NUMBERS[0], csvOf({ x: noise, y: [1, 1, 1, ''] })];
  const enteredLabels = [{ row: 2, label: '3,5' }];
  const { labels, dataset } = await labelsOf(files, 'row,y\n0,\n1,2\n2,2\n', { enteredLabels });
  expect(labels).toEqual([1, 2, 3.5, _]);
  expect([...dataset.outcome.labels.test]).toEqual([1, 1, 1, _]);
});
