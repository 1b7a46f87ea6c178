import type { Basis } from './bases';
import { mostRelevant } from '../../encoding/screening';
import { sortedSample } from '../../numeric/sorting';
import { SIDES } from '../../sides';
import type { Inputs } from './inputs';
import type { RegressionProblem } from './problem';

const MOST_HINGED = 24;
const MOST_MULTIPLIED = 16;
const KNOT_SHARES = [1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6];
const ROWS_FOR_QUANTILES = 1000;

export function linearBasis(inputs: number[]): Basis {
  return {
    name: 'linear',
    description: 'linear',
    inputs,
    bumps: null,
    linearScales: inputs.map(() => 1),
    hinges: [],
    products: [],
    limits: null,
  };
}

/** What a curved basis needs of one column. No label enters it. */
export interface ColumnShape {
  knots: number[];
  /** A little beyond the bulk of either side, so that a curved fit follows a shift but not one wild value. */
  low: number;
  high: number;
}

/** Each column's shape, worked out when first asked for. */
export function columnShapes({ x }: Pick<RegressionProblem, 'x'>): (column: number) => ColumnShape {
  const shapeOf = (j: number): ColumnShape => {
    const sorted = SIDES.map((side) => sortedSample(x[side], j, ROWS_FOR_QUANTILES));
    const skipped = ({ length }: Float64Array): number => (length < 3 ? 0 : Math.ceil(0.005 * length));
    const low = Math.min(...sorted.map((values) => values[skipped(values)]));
    const high = Math.max(...sorted.map((values) => values[values.length - 1 - skipped(values)]));
    const margin = high > low ? (high - low) / 2 : 1e6;
    const [train] = sorted;
    const knots = [...new Set(KNOT_SHARES.map((share) => train[Math.floor(share * train.length)]))].filter(
      (knot) => knot > train[0] && knot < train[train.length - 1],
    );
    return { knots, low: low - margin, high: high + margin };
  };
  const known: ColumnShape[] = [];
  return (j) => (known[j] ??= shapeOf(j));
}

function limitedBasis(columns: number[], shapeOf: (column: number) => ColumnShape): Basis {
  const shapes = columns.map(shapeOf);
  const limits = { low: shapes.map(({ low }) => low), high: shapes.map(({ high }) => high) };
  return { ...linearBasis(columns), limits };
}

export function splineBasis({ columns, relevance }: Inputs, shapeOf: (column: number) => ColumnShape): Basis {
  const hinges = mostRelevant(relevance, MOST_HINGED).flatMap((feature) =>
    shapeOf(columns[feature]).knots.map((knot) => ({ feature, knot, scale: 1 })),
  );
  const description = 'piecewise linear in each input';
  return { ...limitedBasis(columns, shapeOf), name: 'spline', description, hinges };
}

export function quadraticBasis(
  { columns, relevance }: Inputs,
  shapeOf: (column: number) => ColumnShape,
): Basis {
  const features = mostRelevant(relevance, MOST_MULTIPLIED);
  const products = features.flatMap((first, k) =>
    features.slice(k).map((second) => ({ first, second, scale: 0.3 })),
  );
  return {
    ...limitedBasis(columns, shapeOf),
    name: 'quadratic',
    description: 'squares and products',
    products,
  };
}
