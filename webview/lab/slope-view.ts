import { readSlope } from '../../src/core/lab/readings';
import type { SlopeResult } from '../../src/core/lab/slope';
import { Plot } from '../charts/plot';
import type { PlotSpec, Point } from '../charts/spec';
import { dials, SEED_DIAL, SPREAD_DIALS } from './controls';
import { type Knobs, reading, SIZE_AXIS, topic, type View } from './view';

function slopeChart(result: SlopeResult): PlotSpec {
  const scaled = (key: 'g0' | 'g1' | 'g0Exact' | 'g1Exact'): Point[] =>
    result.curve.map((point) => ({ x: point.n, y: point.n * point[key] }));
  return {
    title: 'Error times n',
    description: readSlope(result),
    x: SIZE_AXIS,
    y: { label: 'n · G', min: 0 },
    series: [
      { label: 'G⁰ = F(n+1) − F(n)', kind: 'line', tone: 'train', points: scaled('g0Exact') },
      { label: 'G⁰, simulated', kind: 'points', tone: 'train', marked: true, points: scaled('g0') },
      { label: 'G¹, exact', kind: 'line', tone: 'test', points: scaled('g1Exact') },
      { label: 'G¹, simulated', kind: 'points', tone: 'test', marked: true, points: scaled('g1') },
    ],
    rules: [
      { axis: 'y', value: result.s0, label: 'S₀ = ½' },
      { axis: 'y', value: result.s1, label: result.s1 === result.s0 ? '' : 'S₁ = σ₁²/(2σ₀²)' },
    ],
  };
}

export function slopeView({ change }: Knobs<'slope'>): View<'slope'> {
  const controls = dials('Inputs, with mean 0', change, [...SPREAD_DIALS, SEED_DIAL]);
  const plot = new Plot();
  const shown = reading();
  plot.element.classList.add('tall');
  return {
    introduction:
      'The model is a slope through the origin, y = a·x + noise, and the true slope is 0. The model holds the truth, so a shift adds no lasting error: it only changes how fast the error falls (Yamazaki et al., Example 1).',
    controls: controls.element,
    figures: topic(
      'The speed of learning',
      'Each curve levels off at its speed S. Double the test sd, and the same error takes four times the rows. The markers are simulated fits; the lines come from the growth of the stochastic complexity F, and they agree.',
      plot.element,
      shown,
    ),
    showSettings: controls.set,
    showResult(result): void {
      shown.textContent = readSlope(result);
      plot.draw(slopeChart(result));
    },
  };
}
