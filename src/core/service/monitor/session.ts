import type { Sources } from '../../formats/source';
import type { FedTable, Feed } from '../../monitor/feed';
import type { HistoryStore, PeriodRecord } from '../../monitor/history';
import { analysisOptions, type MonitorOptions } from '../../monitor/options';
import type { MonitorNote } from '../../monitor/report';
import type { Options } from '../../options';
import type { StageCache } from '../../runtime/cache';
import type { Executor } from '../../runtime/executor';
import type { RunContext } from '../analysis';

/** What every step of one run of a monitor shares. */
export interface Session {
  feed: Feed;
  options: MonitorOptions;
  store: HistoryStore;
  context: RunContext & { executor: Executor; cache: StageCache };
  notes: MonitorNote[];
}

/** What analyses one batch. The period's target stands, so that a batch which lacks a column cannot change it. */
export async function analysisOf(
  { feed, options }: Session,
  { subject }: PeriodRecord,
  batch: FedTable,
): Promise<[Sources, Options]> {
  const sources = {
    train: await feed.reference.open(),
    labels: await feed.referenceLabels?.open(),
    test: await batch.open(),
    cellLimit: feed.cellLimit,
  };
  return [sources, analysisOptions({ ...options, target: subject?.target ?? options.target }, batch.name)];
}

/** A sentence as the history may keep it. What it quotes may be a row's cell, unless that is an option's name. */
export const withoutCells = ({ options }: Session, sentence: string): string =>
  options.includeRows
    ? sentence
    : sentence.replace(/"\w+" option|("[^]*")/g, (all, cell) => (cell ? '"…"' : all));
