import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { Service } from '../../../src/node/service';
import { scratchFolders } from '../../support/scratch.mjs';
import {
  batchCsv,
  batchName,
  csvOf,
  labelsCsv,
  put,
  serviceRows,
  streamFiles,
} from '../../support/stream.mjs';
import { anywhere, firstSaid, leadOf, monitorIn, only } from './run.mjs';

const folderWith = scratchFolders();
const DRIFTING = [{}, {}, { offset: 1.5 }, { offset: 1.5 }, { offset: 1.5 }, { offset: 1.5 }];
const rmseOf = (rows) => Math.sqrt(rows.reduce((total, { p, y }) => total + (p - y) ** 2, 0) / rows.length);
const codesOf = ({ notes }) => notes.map(({ code }) => code);

function emptyStream(files) {
  const folder = folderWith(only(files, /^reference/));
  for (const name of ['batches', 'labels']) mkdirSync(join(folder, name));
  return folder;
}

describe.each([
  ['numbers', {}],
  ['classes', { classes: true }],
])('a stream of %s whose relation changes', (_, settings) => {
  const files = streamFiles(
    DRIFTING.map(({ offset = 0 }) => ({ offset: settings.classes ? 2 * offset : offset })),
    settings,
  );
  let replayed;
  const replay = async () => (replayed ??= await monitorIn(folderWith(files), { labelDelay: 2 }));

  test('late labels correct the next batches, and raise an alert that says since when', async () => {
    const report = await replay();
    const [unwarned, warned] = [3, 5].map((at) => leadOf(report, report.batches[at]));
    const missOf = ({ first, observed }) => Math.abs(first.estimate - observed);
    expect(missOf(warned)).toBeLessThan(missOf(unwarned) / 2);
    expect(report.batches.map(({ state }) => state)).toEqual([
      'sound',
      'sound',
      'worse',
      'worse',
      'worse',
      'worse',
    ]);
    expect(report.batches.slice(0, 4).flatMap(({ alerts }) => alerts)).toEqual([]);
    expect(report.alerts).toMatchObject([{ kind: 'performance', since: '03.csv' }]);
    expect(report.verdict.level).toBe('alert');
  });

  test('a replay never reads a label before its time', async () => {
    const spoil = (batch) => labelsCsv(serviceRows(batch, 150, { ...settings, seed: 9 }));
    const spoilt = await monitorIn(
      folderWith({ ...files, 'labels/03.csv': spoil(3), 'labels/05.csv': spoil(5) }),
      { labelDelay: 2 },
    );
    const [honest, changed] = [await replay(), spoilt].map(firstSaid);
    expect(changed.slice(0, 4)).toEqual(honest.slice(0, 4));
    expect(changed[4].first).not.toEqual(honest[4].first);
  });

  test('batches added one by one, and then deleted, give the figures of a replay', async () => {
    const folder = emptyStream(files);
    const add = (name) => put(folder, name, files[name]);
    for (let batch = 1; batch <= 6; batch++) {
      add(`batches/${batchName(batch)}`);
      if (batch > 2) add(`labels/${batchName(batch - 2)}`);
      // A new process for one of them, which must not differ from those that kept the reference.
      await monitorIn(folder, { history: 'h' }, batch === 4 ? { service: new Service(inlineExecutor) } : {});
      rmSync(join(folder, 'batches', batchName(batch)));
    }
    ['labels/06.csv', 'labels/05.csv'].forEach(add);
    const report = await monitorIn(folder, { history: 'h', labelDelay: 2 });
    expect(anywhere(report)).toEqual(anywhere(await replay()));
  });
});

describe('labels', () => {
  const rows = [1, 2, 3].map((batch) => serviceRows(batch, 150));
  const unlabelled = only(streamFiles([{}, {}, {}]), /^(reference|batches)/);
  const observed = (report) => report.batches.map((batch) => leadOf(report, batch).observed);
  const expectAllObserved = (report) =>
    observed(report).forEach((value, k) => expect(value).toBeCloseTo(rmseOf(rows[k]), 10));

  test("that stand in a batch's own file wait for their time too", async () => {
    const own = (offset) => ({ ...unlabelled, 'batches/03.csv': csvOf(serviceRows(3, 150, { offset })) });
    const options = { testLabels: [], target: 'y', labelDelay: 1 };
    const [calm, wild] = [
      await monitorIn(folderWith(own(0)), options),
      await monitorIn(folderWith(own(9)), options),
    ];
    expect(firstSaid(wild)).toEqual(firstSaid(calm));
    expect(observed(wild)[2]).toBeGreaterThan(8);
  });

  test('may come in any files and any order, also before their batch and in a file that is then replaced', async () => {
    const folder = folderWith({
      ...only(unlabelled, /reference|01|02/),
      'labels/latest.csv': labelsCsv([...rows[2], ...rows[0].slice(0, 40)]),
    });
    const early = await monitorIn(folder, { history: 'h' });
    expect(early.batches.map(({ labelledRows }) => labelledRows)).toEqual([40, 0]);
    expect(codesOf(early)).toEqual(['unmatched-labels']);
    put(folder, 'labels/latest.csv', labelsCsv([...rows[1], ...rows[0].slice(30)]));
    put(folder, 'batches/03.csv', unlabelled['batches/03.csv']);
    const report = await monitorIn(folder, { history: 'h' });
    expectAllObserved(report);
    expect(report.notes).toEqual([]);
  });

  test('may head and spell their key otherwise', async () => {
    const text = labelsCsv(rows.flat().map((row) => ({ ...row, id: String(row.id).toUpperCase() })));
    const folder = folderWith({ ...unlabelled, 'labels/all.csv': text.replace(/^id/, 'Ticket') });
    expectAllObserved(await monitorIn(folder));
  });

  test('that are corrected are noticed, and what was first said stays', async () => {
    const folder = folderWith(streamFiles([{}, {}, {}]));
    const before = await monitorIn(folder, { history: 'h' });
    const corrected = rows[1].map((row, i) => (i < 3 ? { ...row, y: 20 + i } : row));
    put(folder, 'labels/fixes.csv', labelsCsv(corrected.slice(0, 3)));
    const after = await monitorIn(folder, { history: 'h' });
    expect(firstSaid(after)).toEqual(firstSaid(before));
    expect(observed(after)[1]).toBeCloseTo(rmseOf(corrected), 10);
    expect([after.batches[1].correctedLabels, codesOf(after)]).toEqual([3, ['corrected-labels']]);
  });

  test('whose keys come again in every batch go to their namesake, and else to none', async () => {
    const again = rows.map((own) => own.map((row, i) => ({ ...row, id: `customer-${i}` })));
    const files = { ...only(unlabelled, /reference/), 'labels/loose.csv': labelsCsv(again[0].slice(0, 20)) };
    again.forEach((own, k) =>
      Object.assign(files, {
        [`batches/week-${k + 1}.csv`]: batchCsv(own),
        [`labels/y_0${k + 1}.csv`]: labelsCsv(own),
      }),
    );
    const report = await monitorIn(folderWith(files));
    expectAllObserved(report);
    expect(codesOf(report)).toEqual(['ambiguous-labels']);
  });

  test('with no key go row for row to their namesake', async () => {
    const files = { 'reference.csv': csvOf(serviceRows(0, 300), ['a', 'b', 'p', 'y']) };
    rows.forEach((own, k) =>
      Object.assign(files, {
        [`batches/${k}.csv`]: csvOf(own, ['a', 'b', 'p']),
        [`labels/${k}.csv`]: csvOf(own, ['y']),
      }),
    );
    expectAllObserved(await monitorIn(folderWith(files)));
  });

  test('in a file that cannot be read are a note, and the others count', async () => {
    const report = await monitorIn(
      folderWith({ ...streamFiles([{}, {}, {}]), 'labels/more.csv': 'who,what,when\n1,2,3\n' }),
    );
    expectAllObserved(report);
    expect([report.verdict.level, codesOf(report)]).toEqual(['caution', ['unreadable-labels']]);
  });

  test('of one class alone count where they cover a batch, and not as a list of that class', async () => {
    const [first, second] = [1, 2].map((batch) => serviceRows(batch, 150, { classes: true }));
    const report = await monitorIn(
      folderWith({
        ...streamFiles([{}, {}], { classes: true }),
        'labels/01.csv': labelsCsv(first.map((row) => ({ ...row, y: 'no' }))),
        'labels/02.csv': labelsCsv(second.filter(({ y }) => y === 'yes')),
      }),
    );
    expect(report.batches.map(({ labelledRows }) => labelledRows)).toEqual([150, 0]);
    expect(report.notes).toMatchObject([{ message: expect.stringMatching(/^02.csv: All \d+ test labels/) }]);
  });

  test('are not needed', async () => {
    const report = await monitorIn(folderWith(unlabelled), { testLabels: [] });
    const { first, now, observed: seen } = leadOf(report, report.batches[2]);
    expect([now, seen, report.retraining]).toEqual([first, null, null]);
    expect(first.low < rmseOf(rows[2]) && rmseOf(rows[2]) < first.high).toBe(true);
  });
});

describe('a history', () => {
  const files = streamFiles([{}, {}, {}]);
  const contentsOf = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [
        name,
        statSync(join(folder, name)).mtimeMs,
        readFileSync(join(folder, name), 'latin1'),
      ]);

  test("is not touched by running again, keeps out of git, and holds no ids or levels of the user's", async () => {
    const folder = folderWith(files);
    const first = await monitorIn(folder, { history: 'h' });
    const stored = contentsOf(join(folder, 'h'));
    const stages = [];
    expect(await monitorIn(folder, { history: 'h' }, { onStageTime: (stage) => stages.push(stage) })).toEqual(
      first,
    );
    expect([contentsOf(join(folder, 'h')), stages]).toEqual([stored, []]);
    expect(readFileSync(join(folder, 'h/.gitignore'), 'utf8').split('\n')).toContain('*');
    expect(stored.join()).not.toMatch(/order-|scarlet|cobalt/);
  });

  test('notices a rewritten batch, which keeps its labels and what was first said', async () => {
    const folder = folderWith(files);
    const before = await monitorIn(folder, { history: 'h' });
    const rescored = serviceRows(2, 150).map((row) => ({ ...row, p: Number(row.p) + 0.05 }));
    put(folder, 'batches/01.csv', files['batches/01.csv']);
    put(folder, 'batches/02.csv', batchCsv(rescored.toReversed()));
    rmSync(join(folder, 'labels/02.csv'));
    const after = await monitorIn(folder, { history: 'h' });
    expect(firstSaid(after)).toEqual(firstSaid(before));
    expect(leadOf(after, after.batches[1]).now.estimate).toBeCloseTo(rmseOf(rescored), 10);
    expect([after.batches.map(({ rewrites }) => rewrites), codesOf(after)]).toEqual([
      [0, 1, 0],
      ['rewritten-batch'],
    ]);
  });

  test('starts a new period with a new reference, and the old batches still take their labels', async () => {
    const folder = folderWith(only(files, /reference|batches.0[12]|labels.01/));
    const before = await monitorIn(folder, { history: 'h' });
    put(folder, 'reference.csv', csvOf(serviceRows(7, 300)));
    expect(codesOf(await monitorIn(folder, { history: 'h' }))).toEqual(['new-period']);
    for (const name of ['batches/03.csv', 'labels/02.csv']) put(folder, name, files[name]);
    const after = await monitorIn(folder, { history: 'h' });
    expect(after.periods.map(({ since, cause }) => [since, cause])).toEqual([
      ['01.csv', 'start'],
      ['03.csv', 'reference'],
    ]);
    expect(after.batches.map(({ period, labelledRows }) => [period, labelledRows])).toEqual([
      [0, 150],
      [0, 150],
      [1, 0],
    ]);
    expect(firstSaid(after).slice(0, 2)).toEqual(firstSaid(before));
  });

  test('keeps the inputs of only the latest labelled batches', async () => {
    const folder = folderWith(streamFiles(new Array(9).fill({}), { rows: 40 }));
    await monitorIn(folder, { history: 'h' });
    const { batches } = JSON.parse(readFileSync(join(folder, 'h/history.json'), 'utf8'));
    expect(batches.map(({ tables }) => Number(tables.inputs !== null)).join('')).toBe('000111111');
    expect(readdirSync(join(folder, 'h/tables'))).toHaveLength(9 + 6 + 1);
  });
});

describe('a broken batch', () => {
  const files = streamFiles([{}, {}, {}]);

  test('that cannot be read is a data alert with its cause, and the others go on', async () => {
    const folder = folderWith({ ...files, 'batches/01.csv': 'id,a,b,kind,p\n' });
    const report = await monitorIn(folder, { history: 'h' });
    expect(report.batches.map(({ state }) => state)).toEqual(['unreadable', 'sound', 'sound']);
    expect(report.batches[0].alerts).toMatchObject([
      { kind: 'data', message: expect.stringContaining('no rows') },
    ]);
    put(folder, 'batches/01.csv', files['batches/01.csv']);
    const [mended] = (await monitorIn(folder, { history: 'h' })).batches;
    expect(mended).toMatchObject({ state: 'sound', labelledRows: 150, alerts: report.batches[0].alerts });
  });

  test('that lacks a column names it, and says since when', async () => {
    const lacking = (batch) => csvOf(serviceRows(batch, 150), ['id', 'a', 'kind', 'p']);
    const folder = folderWith({ ...files, 'batches/02.csv': lacking(2), 'batches/03.csv': lacking(3) });
    const report = await monitorIn(folder, { failOn: ['alert', 'data', 'rmse>5'] });
    expect(report.alerts).toMatchObject([{ kind: 'data', columns: ['b'], since: '02.csv' }]);
    expect(report.columns[0]).toMatchObject({ name: 'b', broken: [1, 2] });
    expect(report.conditions.map(({ outcome }) => outcome)).toEqual(['met', 'met', 'clear']);
  });

  test('is not blamed for a mistake in the options, of which nothing is stored', async () => {
    const folder = folderWith(files);
    await expect(monitorIn(folder, { history: 'h', prediction: 'q' })).rejects.toThrow('no column `q`');
    expect(readdirSync(folder)).not.toContain('h');
  });
});

test('retraining is advised where the relation has changed for good, and not where the model is right', async () => {
  const adviceFor = async (offset) =>
    (await monitorIn(folderWith(streamFiles(new Array(4).fill({ offset }), { rows: 300 })))).retraining;
  const [changed, right] = [await adviceFor(3), await adviceFor(0)];
  expect(changed).toMatchObject({
    advice: 'retrain',
    fittedOn: { batches: ['01.csv', '02.csv'] },
    testedOn: { batches: ['03.csv', '04.csv'], rows: 600 },
  });
  expect(changed.current).toBeCloseTo(
    rmseOf([3, 4].flatMap((batch) => serviceRows(batch, 300, { offset: 3 }))),
    10,
  );
  expect(changed.gain.estimate).toBeCloseTo(changed.current - changed.refitted, 10);
  expect(right.advice).toBe('keep');
});

test('one table is cut by the calendar or by rows, and may grow and drop its oldest rows', async () => {
  // Only the third week's days tell that the day comes first.
  const dated = serviceRows(1, 420).map((row, i) => ({ day: `${1 + Math.floor(i / 20)}/01/2024`, ...row }));
  const reference = csvOf(serviceRows(0, 300).map((row, i) => ({ day: `${1 + (i % 28)}/12/2023`, ...row })));
  const folder = folderWith({ 'reference.csv': reference, 'all.csv': csvOf(dated.slice(0, 300)) });
  const options = { batches: 'all.csv', testLabels: [], target: 'y' };
  const sizes = ({ batches }) => batches.map(({ name, rows }) => `${name}: ${rows}`);
  expect(sizes(await monitorIn(folder, { ...options, every: 200 }))).toEqual([
    'rows 1 to 200: 200',
    'rows 201 to 400: 100',
  ]);
  await monitorIn(folder, { ...options, every: 'week', history: 'h' });
  put(folder, 'all.csv', csvOf(dated.slice(60)));
  const report = await monitorIn(folder, { ...options, every: 'week', history: 'h' });
  expect(sizes(report)).toEqual(['01', '08', '15'].map((day) => `week of 2024-01-${day}: 140`));
  expect(leadOf(report, report.batches[1]).observed).toBeCloseTo(rmseOf(dated.slice(140, 280)), 10);
  expect(report.notes).toEqual([]);
});

test('the batches of a folder are its tables and its numbered folders, in the order of their numbers', async () => {
  const rows = batchCsv(serviceRows(1, 40));
  const names = [
    'data_10.csv',
    'data_9.csv',
    'day=11/scores.csv',
    'archive/old.csv',
    '.data_12.csv',
    'notes.md',
  ];
  const files = Object.fromEntries(names.map((name) => [name, rows]));
  const folder = folderWith({
    ...only(streamFiles([]), /reference/),
    ...files,
    'labels2/none.csv': 'id,y\nq,1\n',
  });
  const { batches } = await monitorIn(folder, { batches: '.', testLabels: 'labels2' });
  expect(batches.map(({ name }) => name)).toEqual(['data_9.csv', 'data_10.csv', 'day=11']);
});

test.each([
  [({ kind }) => kind === 'cobalt', /^`kind` = cobalt$/],
  [({ b }) => b > 0.5, /^`b` > 0\.[456]$/],
  [() => true, /^null$/],
])(
  'an alert names the segment where the labels show the rise, if there is one: %#',
  async (isHit, segment) => {
    const files = streamFiles([{}, {}], { rows: 300 });
    const hit = (row) => (isHit(row) ? { ...row, y: Number(row.y) + 3 } : row);
    files['labels/02.csv'] = labelsCsv(serviceRows(2, 300).map(hit));
    const { alerts } = await monitorIn(folderWith(only(files, /reference|02/)));
    expect(alerts.map((alert) => String(alert.segment))).toEqual([expect.stringMatching(segment)]);
  },
);

test("the user's own metric, sample weights and slices are measured on the labels", async () => {
  const rowsOf = (batch) =>
    serviceRows(batch, 200, { classes: true }).map((row, i) => ({ ...row, w: 1 + (i % 3) }));
  const files = {
    'reference.csv': csvOf(rowsOf(0)),
    'labels/all.csv': labelsCsv([...rowsOf(1), ...rowsOf(2).slice(0, 50)]),
  };
  for (const batch of [1, 2]) files[`batches/${batch}.csv`] = batchCsv(rowsOf(batch));
  const options = { metric: 'cost', cost: 'fp=5,fn=100', sampleWeight: 'w', by: 'kind' };
  const report = await monitorIn(folderWith(files), options);
  const price = ({ p, y }) => (p > 0.5 ? (y === 'no' ? 5 : 0) : y === 'yes' ? 100 : 0);
  const costOf = (rows) =>
    rows.reduce((total, row) => total + row.w * price(row), 0) / rows.reduce((total, { w }) => total + w, 0);
  const [whole, partly] = report.batches;
  expect(leadOf(report, whole).now.estimate).toBeCloseTo(costOf(rowsOf(1)), 10);
  const cobalt = whole.slices.find(({ value }) => value === 'cobalt');
  expect(leadOf(report, cobalt).observed).toBeCloseTo(
    costOf(rowsOf(1).filter(({ kind }) => kind === 'cobalt')),
    10,
  );
  const { low, high } = leadOf(report, partly).now;
  expect(low < costOf(rowsOf(2)) && costOf(rowsOf(2)) < high).toBe(true);
});

test('with no model of the user, ours is watched, in every metric', async () => {
  const files = Object.entries(streamFiles([{}, {}]));
  const folder = folderWith(Object.fromEntries(files.filter(([name]) => name !== 'labels/02.csv')));
  const report = await monitorIn(folder, { prediction: undefined, ignore: ['p'] });
  const [known, forecast] = report.batches.map(({ evaluations }) => evaluations);
  expect(report.lead.model).toBe('ours');
  expect(forecast.map(({ metric }) => metric)).toEqual(expect.arrayContaining(['rmse', 'r2', 'bias']));
  forecast.forEach(({ now: { low, estimate, high } }, k) => {
    expect(low < estimate && estimate < high).toBe(true);
    expect(Math.abs(estimate - known[k].observed)).toBeLessThan(high - low);
  });
});
