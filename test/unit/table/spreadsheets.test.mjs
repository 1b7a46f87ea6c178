import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { runAnalysis } from '../../support/analyze.mjs';
import { optionsOf, sourcesOf } from '../../support/tables.mjs';

const sample = (side) =>
  Papa.parse(
    readFileSync(new URL(`../../../media/samples/homes/${side}.csv`, import.meta.url), 'utf8').trim(),
    {
      preview: 200,
    },
  ).data;

function rewrite(rows, delimiter, thousands, mark, day) {
  const respell = (cell) =>
    /^-?\d+(\.\d+)?$/.test(cell)
      ? cell.replace('.', mark).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, thousands))
      : cell.replace(/^(\d{4})-(\d\d)-(\d\d)$/, day);
  return Papa.unparse(
    rows.map((row) => row.map(respell)),
    { delimiter, newline: '\r\n' },
  );
}

/** All of the report but the format that it assumed and the characters that its findings point to. */
async function reportOf(save) {
  const sources = sourcesOf({ train: save(sample('train')), test: save(sample('test')) });
  const { report } = await runAnalysis(sources, optionsOf({ basis: 'linear' }));
  expect(report.error.test.estimate).toBeGreaterThan(0);
  const findings = report.findings.filter(({ code }) => code !== 'assumed-encoding');
  return JSON.parse(
    JSON.stringify({ ...report, findings }, (key, value) =>
      key === 'format' || key === 'range' ? undefined : value,
    ),
  );
}

test.each([
  ['Windows', (rows) => `\uFEFF${rewrite(rows, ',', ',', '.', '$2/$3/$1')}`],
  ['European', (rows) => Buffer.from(rewrite(rows, ';', '.', ',', '$3.$2.$1'), 'latin1')],
  [
    'Unicode text',
    (rows) => Buffer.from(`\uFEFF${rewrite(rows, '\t', '\u00A0', ',', '$3/$2/$1')}`, 'utf16le'),
  ],
])('the sample as a %s spreadsheet saves it gives the same report', async (_, save) => {
  expect(await reportOf(save)).toEqual(await reportOf((rows) => Papa.unparse(rows)));
});
