/** Each tone has a colour, and also a dash and a marker for those who cannot tell colours apart. */
export type Tone = 'train' | 'test' | 'ink' | 'green' | 'purple' | 'gold' | 'muted' | 'alert';

export interface Axis {
  label: string;
  log?: boolean;
  /** Values are milliseconds since 1970. */
  date?: boolean;
  min?: number;
  max?: number;
  /** For x: names in place of numbers. A point's `x` is then an index into them. */
  categories?: string[];
  format?: (value: number) => string;
}

export interface Point {
  x: number;
  /** Null leaves a gap. For a band, its top. */
  y: number | null;
  /** The bottom of a band. */
  low?: number;
  /** Heads the point's tooltip and its line in the table. */
  note?: string;
}

export interface Series {
  label: string;
  /**
   * `steps` is a histogram: each point starts a bin, and one more closes the last. `bars` needs categories.
   * A `strip` marks whole values of x along the plot's foot, and has no y.
   */
  kind: 'line' | 'points' | 'band' | 'steps' | 'bars' | 'strip';
  tone: Tone;
  points: Point[];
  /** For a line: in place of the tone's own dash. */
  dash?: 'solid' | 'dashed' | 'dotted';
  /** For a line, a marker at each point; for points, large markers. */
  marked?: boolean;
  /** Leaves it out of the legend. */
  unlisted?: boolean;
  /** A click on a point, or on its line in the table. */
  onPick?: (index: number) => void;
}

/** A line across the plot at one value. */
export interface Rule {
  axis: 'x' | 'y';
  value: number;
  label: string;
}

/** A place on a curve that the user can move. The plot draws its marker as a series, and does not zoom. */
export interface Handle {
  path: Point[];
  index: number;
  onMove: (index: number) => void;
  /** On release, and on each key. */
  onRelease: (index: number) => void;
}

export interface PlotSpec {
  title: string;
  /** What the plot shows, for those who cannot see it. */
  description: string;
  x: Axis;
  y: Axis;
  /** Later ones are drawn on top. */
  series: Series[];
  rules?: Rule[];
  handle?: Handle;
}
