// node bench/comparison.mjs CASES [PATTERN]
// On the field suite's cases whose names match: how often the comparison states an order and how often that is
// right, and how often the ranges of each metric and of slices hold the truth.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { inProject, mean, readJson, scratchFolder } from './common.mjs';

const { Session } = createRequire(import.meta.url)(inProject('dist/index.js'));
const [cases, pattern = ''] = process.argv.slice(2);
const scratch = scratchFolder();
const MOST_SLICES = 12;

/** The reports with no labels, with the case's fifty, and with all. */
async function reportsOf(name) {
  const inCase = (file) => join(cases, name, file);
  const { task, target, classes, predictions, context, labelled } = readJson(inCase('case.json'));
  const truth = readFileSync(inCase('truth.csv'), 'utf8').trim().split(/\r?\n/).slice(1);
  const [header, ...rows] = readFileSync(inCase('test.csv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  const by = header.find((column, j) => {
    const { size } = new Set(rows.map((row) => row[j]));
    return size > 2 && size <= MOST_SLICES && !predictions.includes(column);
  });
  const options = {
    train: inCase('train.csv'),
    test: inCase('test.csv'),
    prediction: predictions.length > 1 ? 'p_*' : predictions[0],
    metric: classes ? (classes.length === 2 ? 'auc' : 'accuracy') : 'rmse',
    ...(classes?.length === 2 && { cost: 'fp=1,fn=5', top: '10%' }),
    ...context,
    task,
    target,
    by,
  };
  const session = new Session({ threads: 1 });
  const reports = [];
  for (const known of [labelled, [...truth.keys()]]) {
    const testLabels = join(scratch, `${name}-${known.length}.csv`);
    writeFileSync(testLabels, [`row,${target}`, ...known.map((row) => `${row},${truth[row]}`)].join('\n'));
    if (reports.length === 0) reports.push((await session.analyze(options)).report);
    reports.push((await session.analyze({ ...options, testLabels })).report);
  }
  return reports;
}

const tallies = new Map();
const tally = (what, value) => tallies.set(what, [...(tallies.get(what) ?? []), value]);
const holds = ({ low, high }, value) => low <= value && value <= high;
const truthIn = ({ evaluations }, { model, metric }) =>
  evaluations.find((one) => one.model === model && one.metric === metric)?.observed?.value;

function tallyRanges(what, own, all, isWanted) {
  for (const evaluation of own.evaluations.filter(isWanted)) {
    const [range, truth] = [evaluation.combined ?? evaluation.forecast, truthIn(all, evaluation)];
    if (range.estimate !== null && truth !== undefined) tally(what(evaluation), holds(range, truth));
  }
}

for (const name of readdirSync(cases).filter((one) => new RegExp(pattern).test(one))) {
  const [none, some, all] = await reportsOf(name);
  for (const [labels, report] of Object.entries({ 'no labels': none, '50 labels': some })) {
    const { metric, models: [best, ...others] = [] } = report.comparison ?? {};
    for (const { model, standing, difference } of others) {
      const gap = truthIn(all, { model, metric }) - truthIn(all, { model: best.model, metric });
      if (Number.isNaN(gap)) continue;
      tally(`${labels}: an order is stated`, standing === 'worse');
      if (standing === 'worse') tally(`${labels}: a stated order is right`, gap * difference.estimate > 0);
      tally(`${labels}: the difference is in its range`, holds(difference, gap));
    }
    const isLeader = ({ model }) => model === report.lead?.model;
    tallyRanges(({ metric: id }) => `${labels}: ${id} is in its range`, report, all, isLeader);
    report.slices.forEach((slice, k) =>
      tallyRanges(
        () => `${labels}: a slice is in its range`,
        slice,
        all.slices[k],
        (one) => isLeader(one) && one.metric === metric,
      ),
    );
  }
  console.error(name);
}
console.table(
  Object.fromEntries(
    [...tallies]
      .sort()
      .map(([what, values]) => [what, { of: values.length, share: +mean(values).toFixed(2) }]),
  ),
);
