// The rows whose inputs a history still has, for the fits that learn from recent labels.
import { hasScore } from '../forecast/scored-model';
import { concatenate, indicesWhere, pick } from '../numeric/buffers';
import { pickRows } from '../numeric/matrix';
import { type PerSide, perSide } from '../sides';
import type { DataColumn } from '../table/dataset';
import type { BatchRecord, HistoryStore, Subject } from './history';
import { LEVEL, NUMBER } from './inputs';
import type { Scored } from './measure';
import { fromColumns, scoredBy } from './rows';

export interface Examples {
  inputs: Record<string, Float64Array | undefined>;
  labels: Float64Array;
}

/** Under the leading model. */
export interface ScoredExamples extends Examples, Scored {
  expectedLoss: Float64Array;
}

/** A batch's sampled rows that the leading model scores: those with labels, or all. */
export async function examplesOf(
  store: HistoryStore,
  batch: BatchRecord,
  subject: Subject,
  which: 'labelled' | 'all',
): Promise<ScoredExamples> {
  const table = (await store.read(batch.tables.inputs ?? '')) as Record<string, Float64Array>;
  const rows = fromColumns(await store.read(batch.tables.rows ?? ''), subject);
  const { scores, labels, weights, rule } = scoredBy(rows, subject, subject.models.length - 1);
  // A class that the reference lacks has no index, so no refit could name it.
  const hasLabel = (row: number): boolean =>
    subject.classes ? labels[row] >= 0 : !Number.isNaN(labels[row]);
  const places = indicesWhere(
    table.row.length,
    (k) => hasScore(scores, table.row[k]) && (which === 'all' || hasLabel(table.row[k])),
  );
  const used = places.map((k) => table.row[k]);
  return {
    inputs: Object.fromEntries(Object.entries(table).map(([name, cells]) => [name, pick(cells, places)])),
    labels: pick(labels, used),
    scores: pickRows(scores, used),
    weights: weights && pick(weights, used),
    expectedLoss: pick(rows.expectedLoss, used),
    rule,
  };
}

export const joined = (parts: Float64Array[]): Float64Array => parts.reduce(concatenate);

/** The inputs of the first training part, over all the parts. Levels are coded from the commonest in training down. */
export function columnsOf(sides: PerSide<Examples[]>): DataColumn[] {
  const names = Object.keys(sides.train[0].inputs).filter(
    (name) => name.startsWith(NUMBER) || name.startsWith(LEVEL),
  );
  return names.map((name) => {
    const base = { name, role: 'input', present: { train: true, test: true } } as const;
    const values = perSide((side) =>
      joined(sides[side].map(({ inputs, labels }) => inputs[name] ?? labels.map(() => NaN))),
    );
    if (name.startsWith(NUMBER)) return { ...base, type: 'number', values };
    const counts = new Map<number, number>();
    for (const hash of values.train) counts.set(hash, (counts.get(hash) ?? 0) + 1);
    const hashes = [...new Set(concatenate(values.train, values.test))]
      .filter((hash) => !Number.isNaN(hash))
      .sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
    const codeOf = new Map(hashes.map((hash, code) => [hash, code]));
    const codes = perSide((side) => Int32Array.from(values[side], (hash) => codeOf.get(hash) ?? -1));
    return { ...base, type: 'category', levels: hashes.map(String), codes };
  });
}
