// The limit to plan for. No forecast without labels sees a changed relation, but its usual cost is known.
// Drift is measured in the logarithm of MSE, or for classes in standard deviations of one row's term.
import { clamp, mean } from '../../numeric/summary';
import type { Task } from '../../options';
import type { ShiftReport } from '../../shift/result';
import type { Change } from '../labels/combine';
import { badWay, type MetricForecast, type ModelForecast, type RowMetric } from '../forecast';
import type { BacktestBlock } from '../../reference/backtest';
import type { WeightsReport } from '../../shift/weights/result';
import type { Dataset } from '../../table/dataset';
import { type Departure, departureOf } from './departure';
import type { Plan } from '../result';

export interface Allowance {
  /** The usual drift toward the bad side, and its standard deviation. */
  bias: number;
  sd: number;
  /** The prior that labels update. */
  change: Change;
}

/** A backtest block's miss in units of drift, and the variance that sampling alone gives it. */
export interface Miss {
  value: number;
  variance: number;
}

/** The standard normal's 90th percentile. */
const Z_ONE_SIDED = 1.2815515655446004;

interface UsualDrift {
  bias: number;
  sd: number;
  /** How many times over it applies: for the slightest shift, and where the files overlap little or not at all. */
  size: Record<'slight' | 'little' | 'none', number>;
  change: number;
}

/** Set on natural shifts; for regression, by the pinball loss at 0.9. docs/benchmarks.md names them. */
const USUAL_DRIFT: Record<Task, UsualDrift> = {
  regression: { bias: 0.15, sd: 0.5, size: { slight: 0.6, little: 1, none: 3 }, change: 0.8 },
  classification: { bias: 0, sd: 0.175, size: { slight: 0.2, little: 1.3, none: 1.3 }, change: 0.2 },
};
/** The usual drift applies in full from this AUC. */
const FULL_SEPARATION = 0.9;
/** The default counts as this many blocks of a backtest. */
const DEFAULT_BLOCKS = 4;
/** The prior chance of a changed relation, for files that differ and for a random split. */
const CHANGE_CHANCE = { shifted: 0.5, unshifted: 0.1 };

export function allowanceFor(
  task: Task,
  { reasons, separation, overlap }: Departure,
  misses: Miss[],
): Allowance & Pick<Plan, 'basis'> {
  const usual = USUAL_DRIFT[task];
  if (reasons.length === 0)
    return { basis: 'none', bias: 0, sd: 0, change: { sd: usual.change, chance: CHANGE_CHANCE.unshifted } };
  const { slight } = usual.size;
  const separated = clamp((separation - 0.5) / (FULL_SEPARATION - 0.5), 0, 1);
  const size = overlap === 'enough' ? slight + (1 - slight) * separated : usual.size[overlap];
  const seen = Math.max(0, mean(misses.map(({ value, variance }) => value ** 2 - variance)) || 0);
  const trust = misses.length / (misses.length + DEFAULT_BLOCKS);
  const sd = Math.sqrt(trust * seen + (1 - trust) * (size * usual.sd) ** 2);
  return {
    basis: misses.length > 0 ? 'backtest' : 'default',
    bias: size * usual.bias,
    sd,
    change: { sd: Math.max(sd, usual.change), chance: CHANGE_CHANCE.shifted },
  };
}

export function planOf(
  { dataset, ...found }: { dataset: Dataset; shift: ShiftReport; weights: WeightsReport },
  { scored: { task }, priorRatios }: ModelForecast,
  { metric, driftScale, rowLoss: { loss, toMetric } }: RowMetric,
  tested: { by: 'time' | 'group'; column: string; blocks: BacktestBlock[] } | null,
): { plan: Plan; allowance: Allowance } {
  const misses = (tested?.blocks ?? []).map(({ observed, expected, variance }) => {
    const [value, unit] =
      task === 'regression' ? [Math.log(observed / expected), mean(loss)] : [observed - expected, 1];
    return { value: value / driftScale, variance: variance / (unit * driftScale) ** 2 };
  });
  const departure = departureOf(dataset, found, priorRatios !== null);
  const { basis, ...allowance } = allowanceFor(
    task,
    departure,
    misses.filter(({ value, variance }) => Number.isFinite(value + variance)),
  );
  const backtest = tested && {
    ...tested,
    metric: metric.id,
    blocks: tested.blocks.map(({ label, rows, expected, observed }) => ({
      label,
      rows,
      forecast: toMetric(expected),
      observed: toMetric(observed),
    })),
  };
  return { plan: { basis, reasons: departure.reasons, backtest }, allowance };
}

export function limitToPlanFor(
  { metric, centre, badSd, driftScale, toMetric }: MetricForecast,
  allowance: Allowance,
): number {
  const margin = driftScale * allowance.bias + Z_ONE_SIDED * Math.hypot(badSd, driftScale * allowance.sd);
  return toMetric(centre + badWay({ metric, centre }) * margin);
}
