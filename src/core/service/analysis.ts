import type { StageCache } from '../runtime/cache';
import type { Executor } from '../runtime/executor';
import type { Dataset } from '../table/dataset';
import type { SavedModel } from '../learners/saved/schema';
import type { Matrix } from '../numeric/matrix';
import type { PartialReport, Report } from '../report/report';

export interface Progress {
  /** What is being done, as in "Reading the files". */
  label: string;
  /** Of the whole analysis, from 0 to 1. */
  fraction: number;
}

/** What a shell lends to one run. */
export interface RunContext {
  executor?: Executor;
  /** Kept between runs of one analysis. Runs that share it must not overlap. */
  cache?: StageCache;
  /** Polled between tasks; back it with a shared flag, since a busy thread reads no messages. */
  isCancelled?: () => boolean;
  onProgress?: (progress: Progress) => void;
  /** Called as each part is ready. Giving it also turns on the preview of large files. */
  onUpdate?: (report: PartialReport) => void;
  onStageTime?: (stage: string, milliseconds: number) => void;
}

/** One entry for each row used. */
export interface RowResults {
  trainWeights: Float64Array;
  /** For training rows: the fold that holds each out, with groups and time respected. */
  folds: () => Uint8Array;
  /** For test rows: 1 or 0. */
  supported: Uint8Array;
  /** For test rows; null with nothing to predict. */
  predictions: {
    value: Float64Array;
    /** 90%, and infinite where none can be given. Only the exports hold them, so they are worked out on demand. */
    intervals: () => { lower: Float64Array; upper: Float64Array };
  } | null;
  /** For test rows; null unless the task is classification. A row with no prediction holds NaN and -1. */
  classes: {
    probabilities: Matrix;
    predicted: Int32Array;
    /** Rows × classes: 1 where the class is in the row's 90% set. */
    sets: () => Uint8Array;
  } | null;
  /** Every test row, in the order to label them; null with no forecast. */
  labelOrder: () => Uint32Array | null;
  /** For test rows, from the test file, --test-labels and the panel together; NaN where there is none. */
  testLabels: Float64Array | null;
}

export interface Analysis {
  report: Report;
  dataset: Dataset;
  rows: RowResults;
  model: SavedModel | null;
}
