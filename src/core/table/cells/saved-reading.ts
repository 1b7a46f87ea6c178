// How the files were read, as plain JSON in model.json, so that `predict` reads a new file alike.
import type { FormatOverrides } from '../../options';

export interface SavedColumn {
  name: string;
  /** The decimal mark, or the order of day and month. */
  way?: FormatOverrides['decimal' | 'dateOrder'];
  unit?: string;
  /** In a column of percentages, the value of 100%. */
  fullPercent?: number;
  /** The last year that two digits stand for. */
  lastYear?: number;
  /** Those of the training rows; an empty one stands for their gaps. */
  levels?: string[];
}

export interface SavedReading {
  separator?: string;
  encoding?: string;
  missing: string[];
  columns: SavedColumn[];
}
