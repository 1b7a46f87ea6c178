// node bench/fit-range.mjs ROWS_JSONL [--write]
// Fits the drift of src/core/forecast/range/drift.json to the field suite's natural shifts, and scores
// the range on tables that were held out of that fit. ROWS_JSONL is what the suite's score.mjs writes with --rows.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { inProject, mean, median } from './common.mjs';

const FOLDS = 5;
const Z_90 = 1.6448536269514722;

const range = inProject('src/core/forecast/range');
const contents = ['drift', 'mixture', 'range'].map((name) => `export * from './${name}';`).join('');
const { outputFiles } = await build({
  stdin: { contents, resolveDir: range },
  bundle: true,
  format: 'esm',
  write: false,
});
const { CHANCES, driftOf, logDensities, rangeOf, scaledWithNoise } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

/** Each figure is put on the working scale, with the bad side positive. */
const TASKS = {
  regression: { metric: 'mse', scale: Math.log, driftScale: () => 1, width: Math.exp, unit: 1 },
  classification: {
    metric: 'accuracy',
    scale: (accuracy) => -accuracy,
    driftScale: (accuracy) => Math.sqrt(accuracy * (1 - accuracy)),
    width: (width) => width,
    unit: 0.3,
  },
};

function caseOf({ name, metrics, theirs }, { metric, scale, driftScale }) {
  const { forecast } = theirs.find((one) => one.metric === metric && one.model !== 'ours');
  const from = (value) => scale(value) - scale(forecast.estimate);
  const ends = [forecast.ifUnchanged.low, forecast.ifUnchanged.high].map(from);
  return {
    table: name.split('.')[1],
    miss: from(metrics[metric].truth),
    reliable: forecast.reliable,
    spread: {
      sd: -Math.min(...ends) / Z_90,
      badSd: Math.max(...ends) / Z_90,
      driftScale: driftScale(forecast.estimate),
    },
  };
}

function logLikelihood(shape, cases) {
  const drift = driftOf(shape, CHANCES.shifted);
  return mean(
    cases.map(({ miss, spread: { sd, badSd, driftScale } }) => {
      const parts = logDensities(scaledWithNoise(drift, driftScale, (miss > 0 ? badSd : sd) ** 2), miss);
      return Math.log(parts.reduce((total, log) => total + Math.exp(log), 0));
    }),
  );
}

/** A pattern search. The centre and the skew trade off, so it steps along both together too. */
function likeliest(cases, unit) {
  const ways = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [-1, 1, 0],
  ].flatMap((way) => [way, way.map((one) => -one)]);
  const shapeOf = ([centre, skew, scale]) => ({ centre, skew, scale: Math.abs(scale) });
  let best = { point: [0, unit / 2, unit / 2], value: -Infinity };
  for (let step = unit / 4; step > 1e-4;) {
    const tried = ways.map((way) => best.point.map((one, k) => one + step * way[k]));
    const scored = tried.map((point) => ({ point, value: logLikelihood(shapeOf(point), cases) }));
    const [next] = scored.sort((a, b) => b.value - a.value);
    if (next.value > best.value) best = next;
    else step /= 2;
  }
  return shapeOf(best.point);
}

const inRange = ({ good, miss, bad }) => good <= miss && miss <= bad;
const inPlan = ({ miss, planFor }) => miss <= planFor;
const judged = (cases, shape) =>
  cases.map((one) => ({ ...one, ...rangeOf(one.spread, driftOf(shape, CHANCES.shifted)) }));

/** The likeliest shape, at the least size for which the range and planFor together hold 9 times in 10. */
function fit(cases, unit) {
  const shape = likeliest(cases, unit);
  for (let size = 0.5; ; size += 0.025) {
    const sized = Object.fromEntries(
      Object.entries(shape).map(([name, one]) => [name, Number((size * one).toFixed(3))]),
    );
    if (mean(judged(cases, sized).flatMap((one) => [inRange(one), inPlan(one)])) >= 0.9) return sized;
  }
}

function heldOut(cases, { unit, width }) {
  const tables = [...new Set(cases.map(({ table }) => table))].sort();
  const foldOf = ({ table }) => tables.indexOf(table) % FOLDS;
  const all = Array.from({ length: FOLDS }, (_, fold) => {
    const [own, others] = [true, false].map((is) => cases.filter((one) => (foldOf(one) === fold) === is));
    return judged(own, fit(others, unit));
  }).flat();
  const covers = (some) => mean(some.map(inRange)).toFixed(3);
  return {
    cases: cases.length,
    tables: tables.length,
    'in the range': covers(all),
    'of the reliable': covers(all.filter(({ reliable }) => reliable)),
    'within planFor': mean(all.map(inPlan)).toFixed(3),
    'median width': width(median(all.map(({ good, bad }) => bad - good))).toFixed(3),
  };
}

const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
  allowPositionals: true,
});
const rows = readFileSync(positionals[0], 'utf8').trim().split('\n').map(JSON.parse);
const [shapes, scores] = [{}, {}];
for (const [name, task] of Object.entries(TASKS)) {
  const own = rows.filter((row) => /\.natural\d*$/.test(row.name) && row.metrics[task.metric]);
  const cases = own.map((row) => caseOf(row, task));
  [shapes[name], scores[name]] = [fit(cases, task.unit), heldOut(cases, task)];
}
console.table(shapes);
console.log(`With whole tables held out of the fit, in ${FOLDS} folds:`);
console.table(scores);
if (values.write) writeFileSync(`${range}/drift.json`, `${JSON.stringify(shapes, null, 2)}\n`);
