import { describe, expect, test } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { composeVerdict } from '../../../src/core/report/verdict';
import { classifierReport, MOVED, reportWith, STILL } from '../../support/reports.mjs';

const compose = (report, options) => composeVerdict(report, parseOptions({ train: 'train.csv', ...options }));
const verdict = (parts, options) => compose(reportWith(parts), options);
const text = (parts) => verdict(parts).sentences.join(' ');
const answer = ({ answers }, topic) => answers.find((one) => one.topic === topic).sentences.join(' ');
const doubting = (kind, reason = 'A reason.') => ({
  doubts: [{ kind, reason }],
  forecast: { reliable: false, reason },
});

test('a shift is told in plain sentences, RMSE first, with its model and what to plan for', () => {
  const { level, headline, sentences } = verdict({
    shift: { unsupportedRows: 37, supportAlarm: true },
    error: { drivers: [{ column: 'density', share: 0.8 }] },
  });
  expect([level, headline]).toEqual(['caution', 'Inputs shifted; expect RMSE up 18%']);
  expect(sentences).toEqual([
    'Inputs shifted, in `alcohol` and `density`.',
    'Expect RMSE 0.84 (90% range 0.76 to 0.93) from our model on test.csv, up from 0.71 on held-out training rows.',
    'Plan for RMSE 1.3: the test rows have shifted inputs, so the range allows for a target that depends on the inputs in a new way.',
    'The forecast rise comes mostly from `density`.',
    '37 test rows (4.6%) lie outside the training data.',
    'Label about 40 test rows to halve the range.',
  ]);
});

test.each([
  [{ high: 0.93 }, 'Inputs shifted; no rise in error expected'],
  [{ high: 1.6 }, 'Inputs shifted; RMSE could reach 1.6'],
])('no rise is expected only where the bad end of the range is mild: %j', (forecast, headline) => {
  expect(verdict({ train: 0.83, forecast })).toMatchObject({ level: 'caution', headline });
});

test.each([
  [0.882, true, 'caution'],
  [0.771, false, 'alert'],
])('the level of a fall in accuracy from 90%% to %d follows its size', (value, changed, level) => {
  const forecast = { estimate: 0.9, low: 0.7, high: 0.92, ifUnchanged: { low: 0.89, high: 0.91 } };
  const relation = { status: 'ok', changed, changedIn: [], openIn: [], testedShare: 1 };
  expect(compose(classifierReport({ forecast, labels: { value }, relation })).level).toBe(level);
});

test('every sentence stands under exactly one question', () => {
  const { sentences, answers } = verdict({
    shift: { unsupportedRows: 37, supportAlarm: true },
    labels: { value: 1, rows: 30 },
  });
  const all = answers.flatMap((one) => one.sentences);
  expect(all).toEqual(expect.arrayContaining(sentences));
  expect(new Set(all).size).toBe(all.length);
});

test('a weighted fit is named as a cause of a training error above the forecast', () => {
  const ridge = (flattening) => ({ kind: 'ridge', flattening });
  expect(text({ train: 1.4, model: ridge(0.5) })).toContain('fitted toward the test rows');
  expect(text({ train: 1.4, model: ridge(0) })).not.toContain('fitted toward');
  expect(text({ model: ridge(0.5) })).not.toContain('fitted toward');
});

describe('with no shift', () => {
  const still = { columns: STILL, train: 0.83 };

  test('there is no caveat, and rows that are unsupported by chance are not mentioned', () => {
    expect(verdict(still)).toMatchObject({ level: 'ok', headline: 'No shift found', nextSteps: [] });
    expect(verdict(still).sentences).toEqual([
      'No input has shifted.',
      expect.stringMatching(/^Expect RMSE 0.84/),
    ]);
  });

  test('a forecast that moved with the predictions reaches the headline', () => {
    const columns = [
      ...STILL,
      { name: 'pred', role: 'prediction', shifted: true, effect: 0.3, change: 'mean 1 → 2' },
    ];
    expect(verdict({ columns, name: 'pred', train: 0.6 })).toMatchObject({
      level: 'alert',
      headline: 'Predictions shifted; expect RMSE up 40%',
    });
  });

  test('a failed check does not read as clean', () => {
    expect(verdict({ ...still, shift: { status: 'failed', reason: 'It broke.' } })).toMatchObject({
      level: 'caution',
      sentences: expect.arrayContaining(['It broke.']),
    });
  });

  test('broken data is an alert, and leads', () => {
    const found = verdict({ ...still, data: { defects: [{ kind: 'absent-input', message: 'No `a`.' }] } });
    expect([found.level, found.sentences[0]]).toEqual(['alert', 'No `a`.']);
  });

  test('a worse last block is a caution', () => {
    const parts = { ...still, error: { lastBlock: { mse: 4, ratio: 4, worse: true } } };
    expect(verdict(parts).level).toBe('caution');
    expect(text(parts)).toMatch(/RMSE 2 on the latest training rows, 2 times/);
  });
});

test("the user's model is named by its column, and offered the weights only where they should help", () => {
  const steps = (helps) =>
    verdict({ name: 'pred', retraining: { gain: 0.2, low: 0.1, high: 0.3, helps } })
      .nextSteps.map((step) => step.text)
      .join(' ');
  expect(verdict({ name: 'pred' }).sentences[1]).toContain('from your model (`pred`)');
  expect(steps('yes')).toContain('sample_weight');
  expect(steps('cannot-tell')).not.toContain('sample_weight');
});

describe('with test labels', () => {
  test.each([
    [0.7, 'below'],
    [0.86, 'in line with'],
    [1, 'above'],
    [2, 'far above'],
  ])('an observed RMSE of %d leads, %s the forecast', (value, place) => {
    expect(verdict({ labels: { value } }).sentences[0]).toContain(
      `RMSE of our model on test.csv is ${value}, ${place} the forecast of 0.84`,
    );
  });

  test('a few are judged by the combined estimate, not by their mean', () => {
    const found = verdict({
      labels: { value: 3, rows: 10, combined: { estimate: 0.95, low: 0.8, high: 1.2 } },
    });
    expect(found.headline).toBe('Inputs shifted; expect RMSE up 34%');
    expect(found.sentences[0]).toMatch(/^With 10 labels, expect RMSE 0.95 \(90% range 0.8 to 1.2\)/);
  });

  const relation = {
    status: 'ok',
    changed: true,
    cause: 'relation',
    changedIn: [],
    openIn: [],
    testedShare: 1,
  };

  test('a changed relation is an alert even with no shift', () => {
    const found = verdict({ columns: STILL, labels: { value: 1 }, relation });
    expect([found.level, found.headline]).toEqual(['alert', 'The relation has changed; RMSE up 41%']);
    expect(found.nextSteps[0].text).toMatch(/^Retrain/);
  });

  test.each([
    [{}, 'The labels show no change'],
    [{ openIn: ['2017-03'] }, /^The labels cannot tell whether .* has changed in 2017-03\.$/],
    [{ testedShare: 0.4 }, 'Only 40% of the labelled rows can be compared'],
    [{ changed: true, changedIn: ['2017-03'] }, /has changed, clearly so in 2017-03\.$/],
  ])('no absence of a change is stated that was not tested: %j', (found, sentence) => {
    const { sentences } = verdict({
      labels: { value: 0.84 },
      relation: { ...relation, changed: false, ...found },
    });
    expect(sentences.find((one) => one.includes('relation'))).toMatch(sentence);
  });

  test('a changed relation that costs nothing is only a caution', () => {
    expect(verdict({ columns: STILL, train: 0.83, labels: { value: 0.8 }, relation })).toMatchObject({
      level: 'caution',
      nextSteps: [],
    });
  });
});

test('a leak leads, and its remedy keeps what is already left out', () => {
  const findings = [{ code: 'target-leak', message: 'A leak.', columns: ['a', 'b'] }];
  const { level, sentences, nextSteps } = verdict(
    { findings, ...doubting('leak'), labels: { value: 2 } },
    { ignore: ['id'], include: ['a', 'when'] },
  );
  expect([level, sentences[0]]).toEqual(['alert', 'A leak.']);
  expect(sentences.join(' ')).toContain('unreliable');
  expect(nextSteps[0].action.options).toEqual({ ignore: ['id', 'a', 'b'], include: ['when'] });
});

test('predictions fitted in sample lead, and nothing is said to be expected', () => {
  const parts = {
    findings: [{ code: 'in-sample-predictions', message: 'In sample.' }],
    ...doubting('in-sample'),
  };
  expect(text(parts)).toMatch(/^In sample\..*unreliable/);
  expect(text(parts)).not.toMatch(/Expect|Plan for/);
  expect(verdict(parts).nextSteps[0].text).toContain('cross_val_predict');
});

test('an unreliable forecast gives its reason, once', () => {
  expect(text(doubting('few-rows', 'There are only 3 rows.'))).toContain(
    'The forecast is unreliable: there are only 3 rows.',
  );
  const apart = {
    shift: { unsupportedRows: 800, supportAlarm: true, overlap: 'none' },
    ...doubting('no-overlap'),
  };
  expect(verdict(apart)).toMatchObject({ level: 'alert', headline: 'No overlap with the training data' });
  expect(text(apart)).toContain('There is no overlap');
  expect(text(apart).match(/unreliable/g)).toHaveLength(1);
});

test('a shift that lies only in how columns move together is named', () => {
  expect(text({ columns: STILL, shift: { detected: true, joint: { detected: true, auc: 0.71 } } })).toMatch(
    /^Inputs shifted together.*AUC 0\.71/,
  );
});

test('models that cannot be told apart are not ranked', () => {
  const models = (standing) => [
    { model: 'ours', estimate: 0.8, low: 0.7, high: 0.9, standing: 'best', difference: null },
    { model: 'pred', estimate: 0.84, standing, difference: { estimate: 0.04, low: 0.01, high: 0.07 } },
  ];
  const answered = (standing, more = []) =>
    verdict({ name: 'pred', comparison: { metric: 'rmse', models: [...models(standing), ...more] } });
  const said = (...given) => answer(answered(...given), 'model');
  expect(said('cannot-tell', [{ model: 'other', estimate: 2, standing: 'worse' }])).toMatch(
    /^We cannot tell.*Your model \(`other`\) is behind/,
  );
  // A lone model leaves nothing to choose.
  expect(answered('cannot-tell').answers.map(({ topic }) => topic)).not.toContain('model');
  expect(said('worse')).toMatch(
    /^Our model should do best.*trails the best by 0.04 \(90% range 0.01 to 0.07\)/,
  );
});

describe('for a classifier', () => {
  test('a fall is in points', () => {
    expect(compose(classifierReport())).toMatchObject({
      level: 'alert',
      headline: 'Inputs shifted; expect accuracy down 6 points',
    });
  });

  test('a change of priors is told from a shift of the inputs', () => {
    const { headline, sentences } = compose(classifierReport({ priorShift: true }));
    expect(headline).toMatch(/^Class shares changed/);
    expect(sentences[0]).toContain('"yes" goes from 20% to about 30% (90% interval 27% to 33%)');
  });
});

test('a target that is neither a number nor a class is told why it gets no forecast', () => {
  const report = { ...reportWith({ columns: STILL }), task: null, lead: null, error: null };
  expect(compose(report).sentences.at(-1)).toContain('a number or a class');
});

test('a report under way claims only what is known', () => {
  const { data, findings, task } = reportWith();
  expect(compose({ task, data, findings, columns: STILL })).toMatchObject({
    headline: 'No shift so far',
    sentences: ['No input has shifted by itself.'],
  });
  expect(compose({ data, findings, columns: MOVED, preview: true }).sentences.at(-1)).toContain('first look');
});
