import { expect, it, vi } from 'vitest';
import { episodesOf } from '../../../webview/monitor/alerts';
import { cellsOf, runsOf } from '../../../webview/monitor/column-grid';
import { metricPlot } from '../../../webview/monitor/metric-plot';

const lead = { model: 'p', metric: 'rmse' };
const worse = { kind: 'performance', columns: ['a'] };
const broken = (column) => ({ kind: 'data', columns: [column] });
const range = (estimate, margin) => ({ estimate, low: estimate - margin, high: estimate + margin });

function batch(name, labelledRows, figures, more) {
  const evaluations = figures ? [{ ...lead, first: range(2, 1), observed: null, ...figures }] : [];
  return { name, period: 0, rows: 10, labelledRows, evaluations, slices: [], alerts: [], ...more };
}

const report = {
  periods: [2, 4].map((reference) => ({
    cause: 'reference',
    evaluations: [{ ...lead, reference, limit: reference + 0.5 }],
  })),
  batches: [
    batch('a.csv', 10, { now: range(3, 0), observed: 3 }),
    batch('b.csv', 0, null, { rows: 0, state: 'unreadable', alerts: [broken('x')] }),
    batch('c.csv', 4, { now: range(6, 2), observed: 7 }, { period: 1, alerts: [worse] }),
  ],
};
const valuesOf = ({ series }) =>
  Object.fromEntries(
    series.map(({ label, points }) => [label, points.map(({ x, y }) => `${x}:${y}`).join(' ')]),
  );

it('plots each batch against its own period, and marks a batch that has no figure', () => {
  const plot = metricPlot(report, { ...lead, said: 'now', slice: null, from: 0 });
  expect(valuesOf(plot)).toEqual({
    '90% range': '1:3 2:null 3:8',
    Reference: '1:2 2:2 3:4',
    Limit: '1:2.5 2:2.5 3:4.5',
    Estimate: '1:3 2:null 3:6',
    Observed: '1:3',
    'Observed in part': '3:7',
    'Alert: worse': '3:null',
    'Alert: broken data': '2:null',
  });
  expect(plot.rules).toEqual([{ axis: 'x', value: 2.5, label: 'new reference' }]);
  expect([1, 1.5, 3].map(plot.x.format)).toEqual(['a', '', 'c']);
});

it('plots what was first said, and opens the batch of a point', () => {
  const open = vi.fn();
  const plot = metricPlot(report, { ...lead, said: 'first', slice: null, from: 1 }, open);
  expect(valuesOf(plot)['First estimate']).toBe('2:null 3:2');
  plot.series.find(({ label }) => label === 'Observed in part').onPick(0);
  expect(open).toHaveBeenCalledWith(report.batches[2]);
});

it('joins an alert across neighbouring batches, and adds one that late labels raised', () => {
  const raised = [[worse], [worse, broken('x')], [broken('x'), broken('y')], [], [broken('x')]];
  const batches = raised.map((alerts, name) => ({ name, alerts }));
  const episodes = episodesOf({ batches, alerts: [broken('x'), worse] });
  expect(
    episodes.map(({ alert, batches, stands }) => [alert, batches.map(({ name }) => name), stands]),
  ).toEqual([
    [worse, [4], true],
    [broken('x'), [4], true],
    [broken('y'), [2], false],
    [broken('x'), [1, 2], false],
    [worse, [0, 1], false],
  ]);
});

it('fits 1,001 batches into 100 cells, and hides no broken one', () => {
  const runs = runsOf(0, 1001);
  expect(runs.length).toBeLessThanOrEqual(100);
  expect(runs.flat()).toEqual([...new Array(1001).keys()]);
  const effects = runs.flat().map((at) => at / 2000);
  const cells = cellsOf({ effects, shifted: [501, 502, 900, 901], broken: [500] }, runs);
  expect(cells.filter(({ kind }) => kind !== 'steady').map(({ kind, at }) => [kind, at])).toEqual([
    ['broken', 500],
    ['shifted', 901],
  ]);
});
