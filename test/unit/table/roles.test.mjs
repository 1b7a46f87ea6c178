import { describe, expect, test } from 'vitest';
import { columnOf, csvOf, findingsOf, inputNames, load, noise, valuesOf } from '../../support/tables.mjs';

const ROWS = 120;
const day = (i) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);
const shuffled = (i) => (i * 77) % (2 * ROWS);

/** Two files whose column `name` runs on from the training rows into the test rows. */
const withColumn = (name, cellAt, options) =>
  load(
    csvOf({ [name]: cellAt, x: noise }, ROWS),
    csvOf({ [name]: (i) => cellAt(ROWS + i), x: noise }, ROWS),
    options,
  );

describe('columns that label the rows', () => {
  test.each([
    ['n', (i) => i + 1, 'row-number'],
    ['n', shuffled, 'row-number'],
    ['', (i) => 5 * shuffled(i), 'row-number'],
    ['Unnamed: 0', (i) => 5 * shuffled(i), 'row-number'],
    ['customerID', (i) => 9000 + 13 * shuffled(i), 'id-column'],
    ['order_id', (i) => `A-${i}`, 'id-column'],
    ['when', day, 'timestamp-column'],
    ['when', (i) => day(-(i >> 2)), 'timestamp-column'],
    ['when', (i) => day(i < ROWS ? i % 30 : 40 + (i % 9)), 'timestamp-column'],
    ['t', (i) => 1.6e9 + 3601 * i, 'timestamp-column'],
    ['timestamp', (i) => i / 4, 'timestamp-column'],
    ['comment', (i) => `seen by ${shuffled(i)} people`, 'text-column'],
  ])('%j, case %#, is left out with a finding, and can be put back', async (heading, cellAt, code) => {
    const name = heading || 'column 1';
    const dataset = await withColumn(heading, cellAt);
    expect(inputNames(dataset)).toEqual(['x']);
    expect(dataset.findings).toMatchObject([
      { code, column: name, line: 1, hints: [{ option: 'include', value: [name] }] },
    ]);
    const restored = await withColumn(heading, cellAt, { include: [name] });
    expect([inputNames(restored), restored.findings]).toEqual([[name, 'x'], []]);
    expect(columnOf(restored, name).type).not.toBe('text');
  });

  test.each([
    ['a sorted measurement', 'depth', (i) => (i ** 1.5).toFixed(2)],
    ['sorted whole numbers', 'age', (i) => 18 + (i >> 2)],
    ['whole numbers that all differ', 'income', (i) => 20_000 + 13 * shuffled(i)],
    ['a strong shift', 'size', (i) => Number(noise(i)) + (i < ROWS ? 0 : 1000)],
    ['the hour of the day', 'hour', (i) => i % 24],
    ['an id that recurs', 'store_id', (i) => i % 7],
    ['a name that only ends in id', 'humid', (i) => 3 * shuffled(i)],
    ['unordered dates', 'born', (i) => day((i * 37) % 50)],
    ['values near 1e9', 'offset', (i) => 1.5e9 + i / ROWS],
    ['a constant in training that varies in test', 'flag', (i) => (i < ROWS ? 1 : i % 3)],
    ['a constant with gaps', 'flag', (i) => (i % 3 ? 1 : '')],
    ['a column wholly missing in test', 'late', (i) => (i < ROWS ? noise(-i) : '')],
  ])('%s stays an input', async (_, name, cellAt) => {
    const dataset = await withColumn(name, cellAt);
    expect([inputNames(dataset), dataset.findings]).toEqual([[name, 'x'], []]);
  });

  test.each([
    [() => 3.5, 'constant-column'],
    [() => 'same', 'constant-column'],
    [() => '2020-01-01', 'constant-column'],
    [(i) => (i < ROWS ? '' : i % 3), 'empty-column'],
  ])('a column that tells no training rows apart is left out, case %#', async (cellAt, code) => {
    const dataset = await withColumn('c', cellAt);
    expect([inputNames(dataset), dataset.findings.map((finding) => finding.code)]).toEqual([['x'], [code]]);
  });

  test('the id and the date that orders the rows are handed on', async () => {
    const text = csvOf({ Id: (i) => `00${i}`, when: day, x: noise, order: (i) => i * 1.5 }, 10);
    const dataset = await load(text, text);
    expect([dataset.id, dataset.time.name, (await dataset.readIds('test'))[3]]).toEqual([
      'Id',
      'when',
      '003',
    ]);
    expect((await load(text, text, { time: 'order' })).time).toMatchObject({
      name: 'order',
      role: 'ignored',
    });
  });

  test('x = 1, 2, 3 stays when it is all there is; an id alone is refused', async () => {
    const only = (name) => load(csvOf({ [name]: (i) => i, y: noise }, 20), csvOf({ [name]: (i) => i }, 20));
    expect(inputNames(await only('x'))).toEqual(['x']);
    await expect(only('id')).rejects.toThrow('no column left to use as an input');
  });
});

describe('the target, prediction and weights', () => {
  const TRAIN = 'x,pred,w,y\n1,1.5,2,3\n4,,1,5\n2,2.5,0,\n9,3.5,1,7\n';
  const TEST = 'x,pred\n5,1\n6,2\n';
  const weights = 'column:w';

  test('the target is the one column that the test file lacks, and rows without it are counted', async () => {
    const dataset = await load(TRAIN, TEST, { weights });
    expect([valuesOf(dataset, dataset.target.name), [...dataset.weight.values.train]]).toEqual([
      [3, 5, 7],
      [2, 1, 1],
    ]);
    expect(dataset.files.train).toMatchObject({ rows: 3, fileRows: 4, leftOut: 1 });
    expect(findingsOf(dataset, 'missing-target')).toMatchObject([{ line: 4, column: 'y' }]);
    expect(findingsOf(dataset, 'prediction-like-input')).toMatchObject([{ columns: ['pred'] }]);
    expect(await dataset.locate([{ side: 'train', row: 2, column: 'y' }])).toMatchObject([
      { line: 5, range: { startColumn: 8 } },
    ]);
  });

  test('with several such columns, or null, there is none', async () => {
    const dataset = await load(TRAIN, TEST);
    expect([dataset.target, findingsOf(dataset, 'target-unclear')[0].columns]).toEqual([null, ['w', 'y']]);
    expect((await load(TRAIN, TEST, { ignore: ['w'] })).target.name).toBe('y');
    expect((await load(TRAIN, TEST, { ignore: ['w'], target: null })).target).toBeNull();
  });

  test('an index that only training has is not the target', async () => {
    expect((await load(csvOf({ '': (i) => i, x: noise, y: noise }, 9), 'x\n1\n')).target.name).toBe('y');
  });

  test('an empty target column in the test file is unlabelled', async () => {
    expect(valuesOf(await load(TRAIN, 'x,y\n1,\n2,?\n', { target: 'y' }), 'y', 'test')).toEqual([NaN, NaN]);
  });

  test('the gaps of a text target are missing, but None is a class', async () => {
    const dataset = await load('x,y\n1,cat\n2,NA\n3,None\n', 'x,y\n1,?\n', { target: 'y' });
    expect([valuesOf(dataset, 'y'), valuesOf(dataset, 'y', 'test')]).toEqual([['cat', 'None'], [null]]);
    expect(dataset.outcome.classes.names).toEqual(['None', 'cat']);
  });

  test('a training row needs a prediction only where there is a target', async () => {
    expect(valuesOf(await load(TRAIN, TEST, { prediction: 'pred', target: 'y' }), 'pred')).toEqual([
      1.5, 3.5,
    ]);
    const dataset = await load(TRAIN, TEST, { prediction: 'pred', target: null });
    expect([dataset.predictions[0].scores.train.rows, inputNames(dataset)]).toEqual([4, ['x']]);
  });

  test.each([
    [{ target: 'prde' }, 'train.csv has no column `prde` for the "target" option; did you mean `pred`?'],
    [
      { ignore: ['zzz'] },
      'train.csv has no column `zzz` for the "ignore" option; it has `x`, `pred`, `w` and `y`.',
    ],
    [{ include: ['zzz'] }, 'for the "include" option'],
    [{ time: 'zzz' }, 'for the "time" option'],
    [{ types: [{ column: 'zzz', type: 'date' }] }, 'for the "types" option'],
    [{ weights: 'column:zzz' }, 'for the "weights" option'],
    [{ weights: 'column:pred' }, '`pred` is missing on line 3 of train.csv'],
    [{ prediction: 'w' }, 'test.csv has no column `w`'],
    [{ prediction: 'pred', target: 'pred' }, 'can be only one of'],
    [{ split: 'x=1' }, 'not both'],
  ])('%j is refused in one sentence', (options, message) =>
    expect(load(TRAIN, TEST, options)).rejects.toThrow(message),
  );

  test('a prediction only in the test file says what to export', () =>
    expect(load('x,y\n1,2\n3,4\n', TEST, { prediction: 'pred' })).rejects.toThrow('cross_val_predict'));

  test('a log transform takes 0 and refuses -1 by its line, in training only', async () => {
    const withTarget = (y) =>
      load(`x,y\n1,2\n\n3,${y}\n`, 'x,y\n1,-5\n', { target: 'y', targetTransform: 'log' });
    expect(valuesOf(await withTarget(0), 'y')).toEqual([2, 0]);
    await expect(withTarget(-1)).rejects.toThrow('`y` is -1 on line 4 of train.csv');
  });
});

describe('a split', () => {
  const TEXT = csvOf(
    {
      row: (i) => i * 10,
      yr: (i) => i % 2,
      when: (i) => `${day(i)} 09:00`,
      'a>b': (i) => ['Red', 'Blue', ''][i % 3],
      x: noise,
    },
    10,
  );
  const split = (rule, options) => load(TEXT, undefined, { split: rule, ...options });

  test.each([
    ['yr=1', [1, 3, 5, 7, 9]],
    ['YR != 1', [0, 2, 4, 6, 8]],
    ['row>=70', [7, 8, 9]],
    ['row<20', [0, 1]],
    ['when>2020-01-08', [8, 9]],
    ['when=2020-01-03', [2]],
    ['when<=2020-01-02 08:00', [0]],
    ['a>b="red"', [0, 3, 6, 9]],
    ['a>b=', [2, 5, 8]],
    ['last:20%', [8, 9]],
    ['last:3', [7, 8, 9]],
  ])('%s takes its rows for testing', async (rule, rows) => {
    const dataset = await split(rule);
    expect([...dataset.origins.test.fileRow]).toEqual(rows);
    expect(valuesOf(dataset, 'row', 'test')).toEqual(rows.map((row) => 10 * row));
    expect(dataset.files.train.rows).toBe(10 - rows.length);
  });

  test('leaves out its own column, and finds test rows in the one file', async () => {
    const dataset = await split('yr=1');
    expect(findingsOf(dataset, 'split-column')).toMatchObject([{ column: 'yr' }]);
    expect(inputNames(dataset)).not.toContain('yr');
    expect(inputNames(await split('yr=1', { include: ['yr'] }))).toContain('yr');
    expect(await dataset.locate([{ side: 'test', row: 1, column: 'yr' }])).toMatchObject([
      { source: 'train', line: 5 },
    ]);
  });

  test.each([
    ['yr=7', 'No row of train.csv matches'],
    ['last:100%', 'Every row'],
    ['yr=abc', 'not a number'],
    ['a>b>=Red', 'only with = or !='],
    ['a>b=Green', 'which holds "Red" and "Blue"'],
    ['yrs=1', 'did you mean `yr`'],
    ['half', 'is not a rule'],
    [undefined, 'There are no test rows'],
  ])('%s is refused', (rule, message) => expect(split(rule)).rejects.toThrow(message));
});

describe('a labels file', () => {
  const X = ',x\n7,1.5\n3,2.5\n9,0.5\n';
  const labelled = (labels, options) => load(X, ',x\n1,1\n', { labels, ...options });

  test.each([
    ['y\n10\n20.5\n30\n', 'y'],
    ['y\n10\n20,5\n30\n', 'y'],
    ['10\n20.5\n30\n', 'target'],
    ['0\n10\n20.5\n30\n', 'target'],
    [',y\n7,10\n3,20.5\n9,30\n', 'y'],
    [',y\n1,10\n2,20.5\n3,30\n', 'y'],
    [',0\n7,10\n3,20.5\n9,30\n', 'target'],
    ['7,10\n3,20.5\n9,30\n', 'target'],
    [',y\n3,20.5\n5,99\n9,30\n7,10\n', 'y'],
  ])('%j gives the target', async (labels, name) => {
    const dataset = await labelled(labels);
    expect([dataset.target.name, valuesOf(dataset, name), inputNames(dataset)]).toEqual([
      name,
      [10, 20.5, 30],
      ['x'],
    ]);
  });

  test.each(['y\n10\n""\n30\n', 'y\n10\n\n30\n'])(
    '%j keeps later labels in place after a gap',
    async (labels) => {
      const dataset = await labelled(labels);
      expect([valuesOf(dataset, 'x'), valuesOf(dataset, 'y')]).toEqual([
        [1.5, 0.5],
        [10, 30],
      ]);
      expect(await dataset.locate([{ side: 'train', row: 1, column: 'y' }])).toMatchObject([
        { source: 'labels', line: 4 },
      ]);
    },
  );

  test('with several columns needs --target', async () => {
    const labels = 'a,b\n1,4\n2,6\n3,5\n';
    await expect(labelled(labels)).rejects.toMatchObject({ hints: [{ option: 'target' }] });
    expect(valuesOf(await labelled(labels, { target: 'b' }), 'b')).toEqual([4, 6, 5]);
  });

  test('that does not fit the rows is refused', async () => {
    await expect(labelled('y\n1\n2\n')).rejects.toThrow(
      'labels.csv has 2 labels for the 3 rows of train.csv',
    );
    await expect(labelled(',y\n0,1\n1,2\n')).rejects.toThrow('No row of labels.csv matches');
  });
});
