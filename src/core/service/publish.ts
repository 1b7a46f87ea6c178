import type { Dataset } from '../table/dataset';
import { defectsOf } from '../table/defects';
import { SAMPLE_ROWS } from '../encoding/sample';
import { formatCount } from '../format';
import type { Options } from '../options';
import { withExactFindings } from '../report/exact-findings';
import type { DataReport, PartialReport } from '../report/report';
import { SIDES } from '../sides';
import { composeVerdict } from '../report/verdict';

export function dataReport(dataset: Dataset, options: Options): DataReport {
  const { files, target, outcome, predictions, time, group } = dataset;
  const sampled = SIDES.some((side) => files[side].rows > SAMPLE_ROWS[side]);
  const searches = outcome
    ? 'The choice of weight terms and of the model, the forecast and the calibration of intervals'
    : 'The choice of weight terms';
  const sampling = `${searches} used a seeded sample of at most ${formatCount(SAMPLE_ROWS.train)} training and ${formatCount(SAMPLE_ROWS.test)} test rows. Counts, column statistics, weights, predictions and row flags use every row that was read.`;
  return {
    ...files,
    target: target?.name ?? null,
    prediction: predictions.at(-1)?.name ?? null,
    predictions: predictions.map(({ name }) => name),
    time: time?.name ?? null,
    group: group?.name ?? null,
    split: options.split ?? null,
    fixed: { ridge: options.ridge !== undefined, flattening: options.flattening !== undefined },
    defects: defectsOf(dataset),
    targetTransform: predictions.length > 0 || outcome?.classes ? 'none' : options.targetTransform,
    sampling: [...dataset.sampling, ...(sampled ? [sampling] : [])],
    exact: dataset.exact,
  };
}

/** The parts so far under their verdict, as JSON would carry them: whatever is not finite becomes null. */
export function finishReport<Parts extends Omit<PartialReport, 'schemaVersion' | 'verdict'>>(
  parts: Parts,
  options: Options,
): Parts & Pick<PartialReport, 'schemaVersion' | 'verdict'> {
  const broken = parts.findings.flatMap(({ code: kind, message }) =>
    kind === 'broken-input' || kind === 'broken-predictions' ? { kind, message } : [],
  );
  const data = { ...parts.data, defects: [...broken, ...parts.data.defects] };
  const plain = JSON.parse(JSON.stringify(withExactFindings({ ...parts, data }))) as Parts;
  return { schemaVersion: 1, verdict: composeVerdict({ schemaVersion: 1, ...plain }, options), ...plain };
}
