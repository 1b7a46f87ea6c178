// What the theorems say about a sinc problem, by quadrature and closed forms: nothing here is simulated.
import { predictiveDivergence } from '../core/theory/generalization';
import { perSide, type PerSide } from '../core/sides';
import type { Status } from '../core/status';
import { largestGaussianRatio } from '../core/shift/weights/gaussian-ratio';
import { expectation } from './quadrature';
import type { Settings } from './settings';
import { bestLine, type World } from './sinc-world';
import { boundOn, type Change, changeOf, type Table1Cell, table1Statement } from './table1';

export interface SincTheory extends Status {
  b0: number;
  b1: number;
  /** Null where it is infinite; `reason` then says why. */
  m: number | null;
  d1: number;
  d2: number;
  table1: Table1Cell;
  /** S₀, S₁ and M·S₀, where the model holds the truth on both sides. */
  speed: { s0: number; s1: number; limit: number | null } | null;
}

/** With endless rows the predictive is the training side's best line, with the training noise. */
function biases(world: World): PerSide<number> {
  const { intercept, slope } = bestLine(world.train);
  return perSide((side) => {
    const { rule, values, noiseSd } = world[side];
    const misfit = expectation(rule, (x, i) => (values[i] - intercept - slope * x) ** 2);
    return predictiveDivergence(misfit + noiseSd ** 2, world.train.noiseSd ** 2, noiseSd ** 2);
  });
}

function whyUnbounded({ train, test }: World, change: Change): string {
  const sameInputs = change === 'none' || change === 'relation';
  if (!sameInputs && test.inputs.sd >= train.inputs.sd) {
    const how = test.inputs.sd > train.inputs.sd ? 'spread more widely than' : 'moved but are as wide as';
    return `M is infinite: the test inputs ${how} the training inputs, so far out in a tail the ratio of their densities grows without end. A test sd below the training sd makes that ratio finite.`;
  }
  if (change !== 'inputs' && test.noiseSd >= train.noiseSd) {
    const how = test.noiseSd > train.noiseSd ? 'has more noise' : 'moved its mean without less noise';
    return `M is infinite: the test relation ${how}, so for extreme targets the ratio of test to training density grows without end. A test noise below the training noise makes it finite.`;
  }
  return 'M is finite but above 1e308: the two sides hardly overlap, so the bound says nothing.';
}

/** Sᵢ = ½·tr(IᵢI₀⁻¹), for Iᵢ the second moments of (1, x) on side i. */
function speeds({ train, test }: World, m: number | null): SincTheory['speed'] {
  const secondMoment =
    (test.inputs.sd ** 2 + (test.inputs.mean - train.inputs.mean) ** 2) / train.inputs.sd ** 2;
  return { s0: 1, s1: (1 + secondMoment) / 2, limit: m };
}

export function sincTheory(world: World, settings: Settings<'sinc'>): SincTheory {
  const { train, test } = world;
  const change = changeOf(settings);
  const sameRelation = change === 'none' || change === 'inputs';
  const biased = settings.truth === 'sinc';
  const ratio =
    largestGaussianRatio(train.inputs, test.inputs) *
    largestGaussianRatio({ mean: 0, sd: train.noiseSd }, { mean: settings.testOffset, sd: test.noiseSd });
  const m = Number.isFinite(ratio) ? ratio : null;
  const testNoise = test.noiseSd ** 2;
  const d1 = predictiveDivergence(settings.testOffset ** 2 + testNoise, train.noiseSd ** 2, testNoise);
  const d2 = sameRelation ? 0 : 1;
  const { train: b0, test: b1 } = biases(world);
  const limit = biased ? boundOn(b0, { m, d1, d2 }) : d1;
  return {
    b0,
    b1,
    m,
    ...(m === null ? { status: 'unbounded', reason: whyUnbounded(world, change) } : { status: 'ok' }),
    d1,
    d2,
    table1: { change, biased, statement: table1Statement(change, biased), limit },
    speed: !biased && sameRelation ? speeds(world, m) : null,
  };
}
