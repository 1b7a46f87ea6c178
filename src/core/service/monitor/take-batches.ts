// Brings the new and the rewritten batches into the history, each with its label-free forecasts.
import { listWords } from '../../format';
import { type FedTable, fingerprintOf } from '../../monitor/feed';
import { type BatchRecord, type Figure, HistoryError, type PeriodRecord } from '../../monitor/history';
import { exactOf } from '../../monitor/exact';
import { sampleInputs } from '../../monitor/inputs';
import { releaseLabels } from '../../monitor/labels';
import { forecastOptions } from '../../monitor/options';
import { type Forecasted, foundIn, newYardsticks, rowsOf } from '../../monitor/record';
import { measureLabels, toColumns } from '../../monitor/rows';
import { findFigure } from '../../monitor/stream';
import { pick } from '../../numeric/buffers';
import type { MetricId } from '../../options';
import { sameValue } from '../../runtime/cache';
import { InputError } from '../../runtime/errors';
import type { Dataset } from '../../table/dataset';
import { assessBatch } from './assess-batch';
import { analysisOf, type Session, withoutCells } from './session';

/** The newest period if it has this reference and these options, and else one that is not yet in the history. */
async function periodFor({ feed, options, store }: Session): Promise<PeriodRecord> {
  const last = store.history.periods.at(-1);
  const tables = [feed.reference, ...(feed.referenceLabels ? [feed.referenceLabels] : [])];
  const stamps = tables.map(({ stamp }) => stamp);
  const digest = async (): Promise<string> =>
    (await Promise.all(tables.map((table) => table.digest()))).join();
  const found = await fingerprintOf({ stamp: stamps.includes(null) ? null : stamps.join(), digest }, last);
  const known = { ...found, reference: feed.reference.name, file: feed.reference.file };
  const shaping = forecastOptions(options);
  // To name the target that was found by itself changes nothing.
  const asNamed = ({ target = last?.subject?.target, ...rest }: typeof shaping): unknown => ({
    target,
    ...rest,
  });
  if (last?.digest === found.digest && sameValue(asNamed(last.options), asNamed(shaping)))
    return Object.assign(last, known);
  const cause = !last ? 'start' : last.digest === found.digest ? 'options' : 'reference';
  return { ...known, rows: 0, cause, options: shaping, key: [], subject: null, yardsticks: [], inputs: null };
}

const emptyRecord = ({ name, file, cut }: FedTable, period: number): BatchRecord => ({
  name,
  file,
  cut,
  stamp: null,
  digest: '',
  period,
  rows: 0,
  labelledRows: 0,
  unreadable: null,
  shift: null,
  faults: [],
  doubts: [],
  segment: null,
  figures: [],
  slices: [],
  alerts: null,
  isUnjoined: false,
  rewrites: 0,
  correctedLabels: 0,
  tables: { rows: null, inputs: null },
});

async function describeReference(
  { store, options }: Session,
  period: PeriodRecord,
  dataset: Dataset,
  forecasted: Forecasted & { metric: MetricId },
): Promise<void> {
  const { outcome, models, metric } = forecasted;
  period.yardsticks.push(...newYardsticks(period, forecasted));
  if (period.key.length === 0) period.key = dataset.key;
  if (period.subject) return;
  period.subject = {
    target: outcome.name,
    task: outcome.task,
    classes: outcome.classes,
    models: models.map(({ model: { name, kind, rule } }) => ({ name, kind, rule })),
    metric,
  };
  const inputs = sampleInputs(dataset, 'train', options.seed);
  period.inputs = await store.add({ ...inputs, label: pick(outcome.labels.train, inputs.row) });
}

function keepFirst(figures: Figure[], earlier: Figure[] = []): void {
  for (const figure of figures) figure.first = findFigure(earlier, figure)?.first ?? null;
}

async function fill(
  session: Session,
  period: PeriodRecord,
  batch: BatchRecord,
  table: FedTable,
): Promise<void> {
  const { store, options, context } = session;
  const { metric, ...assessed } = await assessBatch(...(await analysisOf(session, period, table)), {
    ...context,
    onProgress: undefined,
  });
  const { dataset, forecasted } = assessed;
  const found = foundIn(assessed);
  // What was said of an earlier content would otherwise be lost.
  if (found.figures.length === 0 && batch.figures.length > 0)
    throw new InputError(found.doubts.at(0)?.reason ?? 'It has no forecast.');
  const rows = forecasted && (await rowsOf(dataset, forecasted));
  keepFirst(found.figures, batch.figures);
  for (const { column, value, figures } of found.slices)
    keepFirst(figures, batch.slices.find((one) => one.column === column && one.value === value)?.figures);
  period.rows = dataset.files.train.rows;
  if (forecasted && metric) await describeReference(session, period, dataset, { ...forecasted, metric });
  await releaseLabels(store, batch, rows);
  Object.assign(batch, found, {
    doubts: found.doubts.map((doubt) => ({ ...doubt, reason: withoutCells(session, doubt.reason) })),
    exact: exactOf(assessed),
    unreadable: null,
    labelledRows: 0,
    isUnjoined: true,
    tables: { rows: null, inputs: null },
  });
  if (!rows || !period.subject) return;
  measureLabels(batch, rows, period, period.subject);
  batch.tables = {
    rows: await store.add(toColumns(rows)),
    inputs: await store.add(sampleInputs(dataset, 'test', options.seed)),
  };
}

/** A batch that is not yet known goes before the first known one that follows it in the feed, or else last. */
function insert(batches: BatchRecord[], table: FedTable, later: FedTable[], period: number): BatchRecord {
  const names = new Set(later.map(({ name }) => name));
  const next = batches.findIndex((batch) => batch.period === period && names.has(batch.name));
  const record = emptyRecord(table, period);
  batches.splice(next < 0 ? batches.length : next, 0, record);
  return record;
}

/** With no batch yet read against this reference, an error may as well lie in it or in the options, and ends the run. */
export async function takeBatches(session: Session): Promise<void> {
  const { feed, store, context, notes } = session;
  const { batches, periods } = store.history;
  const period = await periodFor(session);
  const index = periods.includes(period) ? periods.length - 1 : periods.length;
  const byName = new Map(batches.map((batch) => [batch.name, batch]));
  const errors: InputError[] = [];
  const changedEarlier: BatchRecord[] = [];
  for (const [k, table] of feed.batches.entries()) {
    const known = byName.get(table.name);
    // A table that drops its oldest rows has not changed them.
    if (known && k === 0 && table.rows !== undefined && table.rows < known.rows) continue;
    const batch = known ?? insert(batches, table, feed.batches.slice(k + 1), index);
    periods[batch.period] ??= period;
    try {
      const found = await fingerprintOf(table, known);
      const isChanged = known !== undefined && known.digest !== found.digest;
      if (batch.period !== index) {
        if (isChanged) changedEarlier.push(batch);
        continue;
      }
      // A stretch of a table fills up as its rows come.
      const isRewritten = isChanged && !(table.rows !== undefined && table.rows > batch.rows);
      Object.assign(batch, found, { file: table.file, rewrites: batch.rewrites + Number(isRewritten) });
      if (known && !isChanged && batch.unreadable === null) continue;
      context.onProgress?.({ label: `Judging ${table.name}`, fraction: (0.9 * k) / feed.batches.length });
      await fill(session, period, batch, table);
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof HistoryError) throw error;
      if (batch.period === index) batch.unreadable = withoutCells(session, error.message);
      errors.push(error);
      continue;
    }
    await store.commit();
  }
  if (periods.includes(period) && period.rows === 0) throw errors[0];
  if (!periods.includes(period) && periods.length > 0) {
    const what = period.cause === 'options' ? 'The options have' : 'The reference has';
    const message = `${what} changed, which starts a new period with the next batch. To judge the earlier batches again, start another history.`;
    notes.push({ code: 'new-period', message, file: period.file });
  }
  if (changedEarlier.length > 0) {
    const message = `${listWords(changedEarlier.map(({ name }) => name))} changed, but belonged to an earlier period, and cannot be judged again.`;
    notes.push({ code: 'rewritten-batch', message, file: changedEarlier[0].file });
  }
}
