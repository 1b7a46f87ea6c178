// The ways in which two parts of one report could disagree. Each check yields a sentence for each that it finds.
import { METRIC_BY_ID, worseBy } from '../../src/core/metrics/catalog';
import { leadOf } from '../../src/core/report/terms';

const same = (a, b) => Math.abs(a - b) <= 1e-6 * Math.max(1, Math.abs(a));
const figureOf = ({ combined, forecast }) => combined ?? forecast;
const isExact = ({ low, high }) => low === high;
const isAllLabelled = ({ labelling, data }) => labelling.labelledRows === data.test.rows;
const answer = ({ verdict }, ...topics) =>
  verdict.answers.flatMap(({ topic, sentences }) => (topics.includes(topic) ? sentences : [])).join(' ');
const allText = ({ verdict }) => JSON.stringify(verdict);

function* intervals({ evaluations, slices, segments, segmentMetric, comparison }) {
  const all = [
    ...[...evaluations, ...slices.flatMap((slice) => slice.evaluations)].flatMap(
      ({ metric, forecast, combined }) =>
        [forecast, combined ?? []].flat().map((interval) => [metric, interval]),
    ),
    ...segments.map((segment) => [segmentMetric, segment]),
    ...(comparison?.models ?? []).map((model) => [comparison.metric, model]),
  ];
  for (const [metric, { estimate, low, high }] of all) {
    const [least, most] = metric === 'cost' ? [-Infinity, Infinity] : METRIC_BY_ID[metric].range;
    const ordered = [least, low, estimate, high, most].every(
      (value, k, values) => value !== null && !(value < values[k - 1]),
    );
    if (estimate !== null && !ordered) yield `${metric} is ${estimate}, from ${low} to ${high}`;
  }
}

function* shortForms(report) {
  if (!report.error) return;
  const [mse, rmse] = ['mse', 'rmse'].map((metric) => leadOf(report, metric));
  if (!same(report.error.test.estimate, mse.forecast.estimate)) yield '`error` is not the leading MSE';
  if (!same(figureOf(rmse).estimate ** 2, figureOf(mse).estimate)) yield 'RMSE is not the root of MSE';
}

function* labelsEverywhere(report) {
  const { evaluations, slices, segments, comparison, classes, verdict } = report;
  if (!isAllLabelled(report)) return;
  const figures = [
    ...[...evaluations, ...slices.flatMap((slice) => slice.evaluations)].map(figureOf),
    ...segments,
    ...(comparison?.models ?? []).flatMap((model) => [model, model.difference ?? []].flat()),
    ...(classes?.test ?? []),
  ];
  if (!figures.every(isExact)) yield 'every row has a label, yet a figure is a range';
  const guess = /\b(expect|should|Plan for|Label some)\b/i.exec(
    [
      verdict.headline,
      answer(report, 'error', 'rows', 'labels'),
      ...verdict.nextSteps.map(({ text }) => text),
    ].join(' '),
  );
  if (guess) yield `every row has a label, yet the verdict says "${guess[0]}"`;
}

function* classFigures(report, { sampleWeight }) {
  if (!report.classes) return;
  const { confusion, test, curves, threshold, bestThreshold: best, source } = report.classes;
  const accuracy = figureOf(leadOf(report, 'accuracy'));
  const agrees = (value, { estimate, low, high }) =>
    estimate === null || (source === 'combined' ? low <= value && value <= high : same(value, estimate));
  const trace = confusion.test.reduce((total, row, k) => total + row[k], 0);
  if (!sampleWeight && !agrees(trace, accuracy))
    yield `the confusion matrix has accuracy ${trace}, not ${accuracy.estimate}`;
  if (
    !confusion.test.every((row, k) =>
      same(
        row.reduce((a, b) => a + b),
        test[k].estimate,
      ),
    )
  )
    yield 'the confusion matrix and the class shares differ';
  if (!curves) return;
  const inUse = curves.test.find((point) => point.threshold === threshold);
  for (const metric of ['accuracy', 'f1', 'cost']) {
    const own = leadOf(report, metric);
    if (own && !agrees(inUse[metric], figureOf(own)))
      yield `${metric} is ${inUse[metric]} on the curve, and ${figureOf(own).estimate} beside it`;
  }
  const beats = (point) =>
    best.metric in point && worseBy(best.metric, point[best.metric], best.value) < -1e-9;
  if (curves.test.some(beats)) yield 'a point on the curve is better than the best threshold';
}

function* ranking({ comparison, evaluations }) {
  const { metric, models = [] } = comparison ?? {};
  for (const [k, { model, estimate, difference, standing }] of models.entries()) {
    const own = figureOf(evaluations.find((one) => one.model === model && one.metric === metric));
    if (own.estimate !== estimate) yield `${model} has one figure in the comparison, and another outside it`;
    if (k === 0) continue;
    if (worseBy(metric, estimate, models[k - 1].estimate) < 0)
      yield `${model} is ranked behind a worse model`;
    if (!same(difference.estimate, estimate - models[0].estimate))
      yield `the difference of ${model} is not that of the figures`;
    if (standing === 'worse' && difference.low * difference.high <= 0)
      yield `${model} is called worse, yet may be better`;
    if (standing !== 'worse' && isExact(own) && isExact(models[0]) && estimate !== models[0].estimate)
      yield `${model} is known to be worse, yet we cannot tell`;
  }
}

function* parts(report, { sampleWeight }) {
  const { segments, slices, lead, segmentMetric, data } = report;
  const ownOf = ({ evaluations }, metric) =>
    evaluations.find((one) => one.model === lead.model && one.metric === metric);
  if (segmentMetric !== lead.metric) yield 'the segments are not in the leading metric';
  for (const { rule, estimate, why, train } of segments) {
    if (worseBy(lead.metric, estimate, why === 'rise' ? train : figureOf(leadOf(report)).estimate) <= 0)
      yield `${rule} is listed, yet is no worse`;
    const twin = slices.find(({ column, value }) => rule === `\`${column}\` = ${value}`);
    if (twin && !same(figureOf(ownOf(twin, lead.metric)).estimate, estimate)) yield `${rule} has two figures`;
  }
  if (segments.length > 0 && /No slice/.test(allText(report))) yield 'no slice stands out, yet one is listed';
  if (slices.length === 0) return;
  if (slices.reduce((total, { rows }) => total + rows, 0) !== data.test.rows)
    yield 'the slices do not make up the rows';
  const metric = report.classes ? 'accuracy' : 'mae';
  const pooled =
    slices.reduce((total, one) => total + one.rows * figureOf(ownOf(one, metric)).estimate, 0) /
    data.test.rows;
  const { low, high } = figureOf(leadOf(report, metric));
  if (!sampleWeight && !(low - 1e-9 <= pooled && pooled <= high + 1e-9))
    yield `the slices' ${metric} comes to ${pooled}, outside ${low} to ${high}`;
}

function* relationAndTheory(report) {
  const { relation, classes, bound, learningCurve, timeline, verdict } = report;
  if (/labels show no change/.test(allText(report))) {
    if (relation.changed || relation.status !== 'ok') yield 'no change is stated that was not found';
    const risen = timeline?.windows.find(
      ({ forecast, observed }) => isAllLabelled(report) && observed > 3 * forecast,
    );
    if (risen) yield `no change is stated, yet the loss in ${risen.label} is over three times its forecast`;
  }
  if (relation?.table1?.statement === 'B₁ = 0' && learningCurve?.test?.bias > 0.05)
    yield 'B₁ is 0 beside a bias';
  if (!relation?.changed) return;
  if (verdict.level === 'ok') yield 'all is well, yet the relation has changed';
  if (classes?.bound && classes.bound.d2 !== relation.d2) yield 'D₂ has two values';
  if (/estimation noise/.test(bound?.theoremNote ?? '')) yield 'a changed relation is put down to noise';
}

function* headline(report) {
  const { verdict, lead } = report;
  const own = leadOf(report);
  const { estimate, low, high } = figureOf(own);
  if (estimate === null || own.train === null || lead.metric === 'bias') return;
  const harm = Math.min(worseBy(lead.metric, low, own.train), worseBy(lead.metric, high, own.train));
  const isMuchWorse =
    harm > (METRIC_BY_ID[lead.metric].better === 'higher' ? 0.15 : 0.6 * Math.abs(own.train));
  if (isMuchWorse && (verdict.level === 'ok' || /no (rise|fall)|not risen/.test(verdict.headline)))
    yield `"${verdict.headline}", yet ${lead.metric} went from ${own.train} to ${estimate}`;
  const way = / (up|down) \d/.exec(verdict.headline)?.[1];
  if (way && estimate > own.train !== (way === 'up')) yield `"${verdict.headline}" points the wrong way`;
}

function* advice(report) {
  const { labelling, data } = report;
  const left = data.test.rows - labelling.labelledRows;
  if (labelling.toHalve !== null && (labelling.toHalve < Math.min(10, left) || labelling.toHalve > left))
    yield `${labelling.toHalve} labels are asked for, with ${left} rows left`;
  if (data.predictions.length === 0 && /with the importance weights|sample_weight/.test(allText(report)))
    yield 'weights are advised for our model, which has them';
  if (/NaN|n\/a|undefined|∞/.test(allText(report)))
    yield `the verdict holds what is no number: ${allText(report)}`;
}

const CHECKS = [
  intervals,
  shortForms,
  labelsEverywhere,
  classFigures,
  ranking,
  parts,
  relationAndTheory,
  headline,
  advice,
];

export const contradictions = (report, options) => CHECKS.flatMap((check) => [...check(report, options)]);
