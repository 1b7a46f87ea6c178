import { expect, test } from 'vitest';
import { checkConditions } from '../../../src/core/report/fail-on';
import { classifierReport, reportWith } from '../../support/reports.mjs';

const outcome = (report, condition, window) => checkConditions(report, [condition], window)[0].outcome;
const doubting = (kind) => ({ doubts: [{ kind }], forecast: { reliable: false } });
// The labels' own mean is far off, and must not count.
const someLabels = {
  labels: { value: 0.5, rows: 10, combined: { estimate: 1.1, low: 1, high: 1.2, planFor: 1.17 } },
};

test.each([
  ['met', { status: 'ok', detected: true }],
  ['clear', { status: 'ok', detected: false }],
  ['doubtful', { status: 'ok', detected: false, tooFewRows: true }],
  ['unknown', { status: 'failed', detected: false }],
])('shift is %s for %j', (expected, shift) => {
  expect(outcome({ shift: { columns: [], ...shift } }, 'shift')).toBe(expected);
});

test.each([
  ['clear', 'rmse>1.31', {}],
  ['doubtful', 'rmse>1.29', {}],
  ['doubtful', 'rmse>0.85', {}],
  ['met', 'rmse>0.83', {}],
  ['doubtful', 'rmse>0.83', doubting('uneven-weights')],
  ['clear', 'rmse>1.31', doubting('no-overlap')],
  ['doubtful', 'rmse>100', doubting('in-sample')],
  ['unknown', 'rmse>100', doubting('failed-check')],
  ['clear', 'rmse<0.75', {}],
  ['doubtful', 'rmse<0.8', {}],
  ['met', 'rmse>1', { labels: { value: 1.01 }, ...doubting('leak') }],
  ['clear', 'rmse>1', { labels: { value: 1 }, ...doubting('leak') }],
  ['met', 'rmse>1.05', someLabels],
  ['doubtful', 'rmse>1.12', someLabels],
  ['clear', 'rmse>1.18', someLabels],
  ['doubtful', 'rmse>1.05', { ...someLabels, ...doubting('no-overlap') }],
  ['met', 'rmse>0.99', { ...someLabels, ...doubting('no-overlap') }],
])('a forecast of 0.84 that plans for 1.3 makes it %s that %s, given %j', (expected, condition, parts) => {
  expect(outcome(reportWith(parts), condition)).toBe(expected);
});

test('where it cannot tell, it asks for more labels the nearer the limit is', () => {
  const asked = (limit) => {
    const [{ message }] = checkConditions(reportWith({ forecast: { high: 1.4 } }), [`rmse>${limit}`]);
    return Number(/may be as high as 1.3. Labels for about (\d+) test rows would settle it/.exec(message)[1]);
  };
  expect([asked(1.2) < asked(0.9), asked(0.9) < asked(0.841), asked(0.841) <= 800]).toEqual([
    true,
    true,
    true,
  ]);
});

test.each([
  ['met', { train: 2, estimate: 3.1 }],
  ['clear', { train: 2, estimate: 2.5, high: 3 }],
  ['doubtful', { train: 2, estimate: 2.5, high: 3.1 }],
  ['met', { train: 2, estimate: 2, observed: 3.1 }],
  ['clear', { train: 2, estimate: 9, observed: 2, reliable: false }],
  ['doubtful', { train: 2, estimate: 9, reliable: false }],
  ['unknown', { train: 2, estimate: null }],
  ['unknown', { train: null, estimate: 2 }],
  ['clear', { train: 0, estimate: 0 }],
  ['met', { train: 0, estimate: 1 }],
])(
  'in a report of 0.1, error-ratio=1.5 is %s for %j',
  (expected, { train, estimate, observed = null, ...rest }) => {
    const test = { estimate, low: 0.9 * estimate, high: estimate, reliable: true, ...rest };
    expect(outcome({ error: { train, observed, test } }, 'error-ratio=1.5')).toBe(expected);
  },
);

test('neither a report with no error nor a misspelt condition passes', () => {
  expect(outcome({ error: null }, 'error-ratio=2')).toBe('unknown');
  expect(outcome({}, 'shfit')).toBe('unknown');
});

test.each([
  ['met', 'accuracy<0.85'],
  ['doubtful', 'accuracy<0.8'],
  ['clear', 'accuracy<0.77'],
  ['unknown', 'rmse>1'],
  ['met', 'error-ratio=1.5'],
  ['doubtful', 'error-ratio=1.7'],
  ['clear', 'error-ratio=2.3'],
  ['clear', 'unreliable'],
  ['clear', 'data'],
])('for a classifier that falls from 90%% to 84%%, it is %s that %s', (expected, condition) => {
  expect(outcome(classifierReport(), condition)).toBe(expected);
});

test('a change of priors is a shift, and broken data is met', () => {
  expect(outcome(classifierReport({ priorShift: true, shift: { detected: false } }), 'shift')).toBe('met');
  expect(outcome(reportWith({ data: { defects: [{ message: 'No `a`.' }] } }), 'data')).toBe('met');
});

test.each([
  ['wild-values', ['met', 'doubtful']],
  ['failed-check', ['unknown', 'unknown']],
])('a forecast doubted for %s gives %j', (kind, expected) => {
  const report = reportWith({ doubts: [{ kind }], forecast: { reliable: false } });
  expect(['unreliable', 'rmse>5'].map((condition) => outcome(report, condition))).toEqual(expected);
});

test('the latest window is judged alone, and its lack is not a pass', () => {
  const window = (shifted, estimate, rows = 100) => ({
    label: 'May',
    rows,
    shifted,
    column: null,
    evaluations: reportWith({ forecast: { estimate, planFor: 1.1 * estimate } }).evaluations,
  });
  const report = reportWith({ timeline: { windows: [window(true, 0.5), window(false, 2)] } });
  const outcomes = (which) => ['shift', 'rmse>1.5'].map((condition) => outcome(report, condition, which));
  expect([outcomes('all'), outcomes('last')]).toEqual([
    ['met', 'clear'],
    ['clear', 'met'],
  ]);
  expect(outcome(reportWith({ timeline: null }), 'shift', 'last')).toBe('unknown');
  for (const estimate of [0.1, 9]) {
    const few = reportWith({ timeline: { windows: [window(false, estimate, 3)] } });
    expect(checkConditions(few, ['rmse>1.5'], 'last')).toMatchObject([
      { outcome: 'doubtful', message: expect.stringContaining('only 3 rows') },
    ]);
  }
});
