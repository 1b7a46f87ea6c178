import { expect, test } from 'vitest';
import { mean } from '../../../src/core/numeric/summary';
import { contradictions } from '../../support/contradictions.mjs';
import { generatedAnalysis } from '../../support/generated-analyses.mjs';
import { expectValidReport } from '../../support/report-schema.mjs';

/** In these, a few labels are far from the forecast. */
const REFUTED = [52, 64, 119, 127, 157];
const analyses = [...new Array(30).keys(), ...REFUTED].map(generatedAnalysis);

test.each(analyses)('no two parts of a report disagree: $name', async ({ options, analyze }) => {
  const reports = [];
  for (const every of [undefined, 5, 1]) reports.push((await analyze(every)).report);
  expect(reports.map(({ labelling }) => labelling.labelledRows)).toEqual([0, 48, 240]);
  expect(reports.map((report) => contradictions(report, options))).toEqual([[], [], []]);
  for (const report of reports) expectValidReport(report);
  // A forecast reads no label.
  const [none, some] = reports.map(({ evaluations }) => evaluations.map(({ forecast }) => forecast));
  expect(some).toEqual(none);
});

test('labels that show a reversed relation move every metric of two classes to the truth', async () => {
  const found = [];
  for (let seed = 7; seed < 150; seed += 15) {
    const { analyze } = generatedAnalysis(seed);
    const [some, all] = [(await analyze(5)).report, (await analyze(1)).report];
    some.evaluations.forEach(({ model, metric, forecast, combined }, k) => {
      if (model !== some.lead.model || !['precision', 'specificity', 'auc'].includes(metric)) return;
      const truth = all.evaluations[k].observed.value;
      const [before, after] = [forecast, combined].map(({ estimate }) => Math.abs(estimate - truth));
      found.push({ holds: combined.low <= truth && truth <= combined.high, before, after });
    });
  }
  const meanOf = (key) => mean(found.map((one) => Number(one[key])));
  expect(found).toHaveLength(30);
  expect(meanOf('holds')).toBeGreaterThanOrEqual(0.7);
  expect(meanOf('after')).toBeLessThan(meanOf('before') / 3);
});
