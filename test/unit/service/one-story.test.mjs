import { expect, test } from 'vitest';
import { contradictions } from '../../support/contradictions.mjs';
import { generatedAnalysis } from '../../support/generated-analyses.mjs';
import { expectValidReport } from '../../support/report-schema.mjs';

const analyses = Array.from({ length: 30 }, (_, seed) => generatedAnalysis(seed));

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
