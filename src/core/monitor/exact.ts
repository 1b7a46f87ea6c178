// What an engine counted over all the rows of a batch, of which the monitor sees only a sample.
import { formatCount } from '../format';
import { exactFindings } from '../report/exact-findings';
import { exactWithoutRows } from '../report/without-rows';
import type { Assessed } from './record';
import type { BatchReport, MonitorNote } from './report';

const MOST_FINDINGS = 10;

/** A history names no level that only a few rows hold. */
export function exactOf({ dataset: { exact }, columns }: Assessed): BatchReport['exact'] {
  if (!exact) return undefined;
  const findings = exactFindings(exactWithoutRows(exact), columns).slice(0, MOST_FINDINGS);
  return { rows: exact.rows.test, findings };
}

export function exactNotes({
  name,
  rows,
  exact,
}: Pick<BatchReport, 'name' | 'rows' | 'exact'>): MonitorNote[] {
  if (!exact) return [];
  const scope = `The figures of ${name} are from a sample of ${formatCount(rows)} of its ${formatCount(exact.rows)} rows. Only its gaps, new levels and values outside the reference's range are counted exactly.`;
  const warnings = exact.findings.filter(({ severity }) => severity === 'warning');
  return [
    ...(rows < exact.rows ? [scope] : []),
    ...warnings.map(({ message }) => `In ${name}, ${message}`),
  ].map((message) => ({ code: 'exact-counts', message, file: null }));
}
