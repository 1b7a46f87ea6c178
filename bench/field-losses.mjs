// node bench/field-losses.mjs ROWS_JSONL
// Where the forecast wins and loses on the field suite, from the file that its score.mjs writes with --rows.
import { readFileSync } from 'node:fs';
import { mean } from './common.mjs';

function caseOf({ name, metrics, theirs }) {
  const [task, table, shift] = name.split('.');
  const metric = task === 'regression' ? 'mse' : 'accuracy';
  const { truth, dle, cbpe } = metrics[metric];
  const { forecast } = theirs.find((one) => one.metric === metric);
  const miss = (value) => Math.abs(metric === 'mse' ? Math.log(value / truth) : value - truth);
  return {
    name,
    metric,
    table,
    natural: shift.startsWith('natural'),
    truth,
    ...forecast,
    ours: miss(forecast.estimate),
    peer: miss(dle ?? cbpe),
    covered: forecast.low <= truth && truth <= forecast.high,
    planned: metric === 'mse' ? truth <= forecast.planFor : truth >= forecast.planFor,
  };
}

function summary(cases) {
  const average = (value) => Number(mean(cases.map(value)).toFixed(3));
  return {
    cases: cases.length,
    'miss ÷ peer': Number((mean(cases.map((c) => c.ours)) / mean(cases.map((c) => c.peer))).toFixed(2)),
    lost: average((c) => c.ours > c.peer),
    'in range': average((c) => c.covered),
    'within planFor': average((c) => c.planned),
  };
}

const lines = readFileSync(process.argv[2], 'utf8').trim().split('\n');
// Broken inputs are left out: the peers do not look for them, so those cases would flatter every average.
const all = lines.map((line) => caseOf(JSON.parse(line))).filter(({ name }) => !name.includes('.broken'));
for (const metric of ['mse', 'accuracy']) {
  const cases = all.filter((c) => c.metric === metric);
  const groups = [
    ...[...new Set(cases.map((c) => c.table))].map((table) => [
      table,
      cases.filter((c) => c.table === table),
    ]),
    ['made shifts', cases.filter((c) => !c.natural)],
    ['natural shifts', cases.filter((c) => c.natural)],
    ['natural, marked reliable', cases.filter((c) => c.natural && c.reliable)],
    ['all', cases],
  ];
  console.log(metric);
  console.table(Object.fromEntries(groups.map(([name, some]) => [name, summary(some)])));
  console.table(
    cases.filter((c) => c.natural && !c.planned),
    ['name', 'truth', 'estimate', 'planFor', 'reliable'],
  );
}
