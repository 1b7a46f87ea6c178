import { mean, median } from './common.mjs';

const miss = (estimate, truth) => Math.abs(Math.log(estimate / truth));
const average = (cases, value) => mean(cases.map(value));
const geometric = (cases, value) => Math.exp(average(cases, (c) => Math.log(value(c))));
const covers = ({ low, high }, truth) => low <= truth && truth <= (high ?? Infinity);
const forecast = (c) => c.theirs.error.test;
/** Only the inputs shift here, which is what this interval assumes. */
const interval = (c) => forecast(c).ifUnchanged;
const ourMiss = (c) => miss(forecast(c).estimate, c.theirMse);
const peerMiss = (c) => miss(c.peer.dle, c.theirMse);
const overLightGbm = (c) => c.ourMse / c.peer.lightGbmMse;

/** Rows of [what, ours, lowest allowed, highest allowed, peer]. */
export function measureTargets(all) {
  const only = (...shifts) => all.filter((c) => shifts.includes(c.shift));
  const shifted = only('mild', 'strong', 'beyond');
  const overlapping = only('mild', 'strong');
  const weighted = only('none', 'mild', 'strong');
  const bound = (c) => (c.theirs.bound.mseUpper ?? Infinity) / c.theirMse;
  const weightError =
    average(weighted, (c) => c.weightError) / average(weighted, (c) => c.peer.logisticWeightError);
  const peerCovers = average(all, (c) => Math.abs(c.peer.dle - c.theirMse) <= 3 * c.peer.dleSd);
  const farBehindRidge = (mse) => average(all, (c) => mse(c) > 1.5 * c.peer.ridgeCvMse);
  return [
    ["forecast miss ÷ NannyML's method", average(all, ourMiss) / average(all, peerMiss), 0, 0.9, 1],
    [
      'forecast miss, our own model',
      average(all, (c) => miss(c.ours.error.test.estimate, c.ourMse)),
      0,
      0.25,
    ],
    ['ifUnchanged covers', average(all, (c) => covers(interval(c), c.theirMse)), 0.85, 0.97, peerCovers],
    [
      'ifUnchanged covers, our own model',
      average(all, (c) => covers(c.ours.error.test.ifUnchanged, c.ourMse)),
      0.85,
      0.97,
    ],
    [
      'ifUnchanged, median high ÷ low',
      median(all.map((c) => (interval(c).high ?? Infinity) / interval(c).low)),
      1,
      2.1,
    ],
    ['bound is given and holds', average(overlapping, (c) => bound(c) >= 1 && bound(c) < Infinity), 0.95, 1],
    ['bound ÷ truth, median', median(overlapping.map(bound)), 1, 5],
    ['test MSE ÷ LightGBM, geometric mean', geometric(all, overLightGbm), 0, 0.92, 1],
    [
      'cases over 1.5 × RidgeCV',
      farBehindRidge((c) => c.ourMse),
      0,
      0.025,
      farBehindRidge((c) => c.peer.lightGbmMse),
    ],
    ['weight error ÷ plain logistic', weightError, 0, 0.7, 1],
    ['row intervals cover', average(all, (c) => c.covered), 0.88, 0.94],
    ['cases with row coverage under 85%', average(all, (c) => c.covered < 0.85), 0, 0.06],
    ['rows with no interval, where files overlap', average(weighted, (c) => c.unbounded), 0, 0.05],
    ['false alarms', average(only('none'), (c) => c.ours.shift.detected), 0, 0.1],
    ['shifts found', average(shifted, (c) => c.ours.shift.detected), 0.97, 1],
    ['the moved column ranked first', average(shifted, (c) => c.ours.columns[0].name === c.driver), 0.9, 1],
  ];
}

/** Where we win and lose, for each value of `key`: table or shift. */
export function breakDown(all, key) {
  const rounded = (value) => Number(value.toFixed(2));
  const groups = [...new Set(all.map((c) => c[key]))].map((name) => [
    name,
    all.filter((c) => c[key] === name),
  ]);
  return Object.fromEntries(
    [...groups, ['all', all]].map(([name, cases]) => [
      name,
      {
        'miss ÷ NannyML': rounded(average(cases, ourMiss) / average(cases, peerMiss)),
        'forecasts lost': rounded(average(cases, (c) => ourMiss(c) > peerMiss(c))),
        'MSE ÷ LightGBM': rounded(geometric(cases, overLightGbm)),
        'models lost': rounded(average(cases, (c) => overLightGbm(c) > 1)),
        'worst ÷ LightGBM': rounded(Math.max(...cases.map(overLightGbm))),
      },
    ]),
  );
}
