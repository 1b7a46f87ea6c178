// What differs between numbers and classes. One is chosen for a run, and nothing else in it asks which.
import type { Evaluated } from '../forecast/evaluate';
import type { ModelForecast } from '../forecast/forecast';
import type { Candidate, Study } from '../forecast/scored-model';
import type { MetricId } from '../options';
import type { Report } from '../report/report';
import type { DataColumn } from '../table/dataset';
import type { Outcome } from '../table/outcome';
import type { Adapted } from './adapt';
import type { RowResults } from './analysis';
import type { Batch } from './assess';
import type { Run } from './run';

/** What is to be forecast. */
export interface Question {
  outcome: Outcome;
  /** The leading one. */
  metric: MetricId;
  /** That one, and any that the gate names. */
  asked: MetricId[];
  /** The column for each of whose values every figure is given. */
  by?: DataColumn;
  /** For every test row, from every source of labels. */
  testLabels: Float64Array;
  /** The texts of those that were entered singly, by test row. */
  entered?: Map<number, string>;
}

interface Lead<Forecast extends ModelForecast> {
  question: Question;
  batch: Batch;
  study: Study;
  leader: Evaluated<Forecast>;
  /** Given where our model is the one that leads. */
  ours: Adapted | null;
}

export type TaskParts = Pick<Report, 'error' | 'bound' | 'learningCurve' | 'classes'>;

export interface Forecaster<Forecast extends ModelForecast = ModelForecast> {
  forecast(run: Run, study: Study, candidate: Candidate, asked: MetricId[]): Promise<Forecast>;
  /** The batch under any other weights that the forecast implies. */
  reweigh(run: Run, batch: Batch, study: Study, forecast: Forecast): Promise<Batch>;
  parts(run: Run, lead: Lead<Forecast>): Promise<Partial<TaskParts>>;
  rows(lead: Lead<Forecast>): Pick<RowResults, 'predictions' | 'classes'>;
}
