import type { ExactCounts, FileSummary } from '../table/dataset';
import type { Finding } from '../findings';
import type { MetricId, Options, OptionsInput, Task } from '../options';
import type { ModelReport } from '../learners/ridge/result';
import type { RelationReport } from '../checks/relation/result';
import type {
  BoundReport,
  ClassesReport,
  Comparison,
  Doubt,
  ErrorReport,
  Evaluation,
  Labelling,
  Plan,
  RowsReport,
  Segment,
  Slice,
  Timeline,
} from '../forecast/result';
import type { LearningCurve } from '../theory/result';
import type { ColumnReport, ShiftReport } from '../shift/result';
import type { PerSide } from '../sides';
import type { WeightsReport } from '../shift/weights/result';

export interface NextStep {
  text: string;
  /** A change of options that carries the step out, with the words for its button. */
  action?: { label: string; options: Partial<OptionsInput> };
}

/** One of the five questions that the product answers, in the user's own metric. */
export interface Answer {
  topic: 'data' | 'error' | 'model' | 'rows' | 'labels';
  question: string;
  /** The first sentence is the answer, and the rest support it. */
  sentences: string[];
}

/** Plain text throughout; column names stand between backticks. */
export interface Verdict {
  level: 'ok' | 'caution' | 'alert';
  /** A few words, for a title or a CodeLens. */
  headline: string;
  /** Most important first. */
  sentences: string[];
  /** The same sentences and a few more, under the question that each answers. */
  answers: Answer[];
  nextSteps: NextStep[];
}

export interface DataReport extends PerSide<FileSummary> {
  target: string | null;
  prediction: string | null;
  /** Every model of the user's, as given; `prediction` is the last. */
  predictions: string[];
  time: string | null;
  group: string | null;
  /** The rule that took the test rows from the training file. */
  split: string | null;
  /** Whether λ and γ were given rather than chosen. */
  fixed: { ridge: boolean; flattening: boolean };
  /** What is absent or unreadable, each as a sentence. */
  defects: { kind: string; message: string }[];
  targetTransform: Options['targetTransform'];
  /** A sentence for each way in which rows were sampled: on reading, and for the searches. */
  sampling: string[];
  /** Counts over all rows, where Spark or DuckDB gave only a sample of them. */
  exact?: ExactCounts;
}

/** Plain data that survives JSON: no NaN, no Infinity, no typed array. */
export interface Report {
  schemaVersion: 1;
  verdict: Verdict;
  task: Task | null;
  data: DataReport;
  /** Inputs first, largest shift first. */
  columns: ColumnReport[];
  shift: ShiftReport;
  weights: WeightsReport;
  /** The user's models in the order given, then ours, then the baseline. */
  evaluations: Evaluation[];
  /** The evaluation that the verdict leads with. */
  lead: { model: string; metric: MetricId } | null;
  /** About the leading model's forecast, gravest first. */
  doubts: Doubt[];
  plan: Plan | null;
  classes: ClassesReport | null;
  comparison: Comparison | null;
  /** As measured on our model, whichever model leads. Null where the weights are equal. */
  retraining: ModelReport['retraining'];
  segments: Segment[];
  /** The leading metric. */
  segmentMetric: MetricId | null;
  /** For each value of the `by` column. */
  slices: Slice[];
  labelling: Labelling | null;
  model: ModelReport | null;
  error: ErrorReport | null;
  bound: BoundReport | null;
  learningCurve: LearningCurve | null;
  relation: RelationReport | null;
  timeline: Timeline | null;
  rows: RowsReport;
  findings: Finding[];
}

/** A report under way: a part that is undefined is still to come, one that is null does not apply. */
export type PartialReport = Partial<Report> &
  Pick<Report, 'schemaVersion' | 'verdict' | 'data' | 'columns' | 'findings'> & {
    /** From a sample of two large files, shown while they are read whole. */
    preview?: boolean;
  };
