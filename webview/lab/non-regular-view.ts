import type { NonRegularResult } from '../../src/core/lab/non-regular';
import { readNonRegular } from '../../src/core/lab/readings';
import { Plot } from '../charts/plot';
import type { PlotSpec, Point } from '../charts/spec';
import { dials, SPREAD_DIALS } from './controls';
import { type Knobs, reading, SIZE_AXIS, topic, type View } from './view';

function nonRegularChart(result: NonRegularResult): PlotSpec {
  const scaled = (key: 'g0' | 'g1' | 'expansion'): Point[] =>
    result.curve.map((point) => ({ x: point.n, y: point[key] > 0 ? point.n * point[key] : null }));
  return {
    title: 'Error times n',
    description: readNonRegular(result),
    x: SIZE_AXIS,
    y: { label: 'n · G', min: 0 },
    series: [
      { label: 'Theory: α − (β − 1)/log n', kind: 'line', tone: 'green', points: scaled('expansion') },
      { label: 'G⁰, training side', kind: 'line', tone: 'train', marked: true, points: scaled('g0') },
      { label: 'G¹, test side', kind: 'line', tone: 'test', marked: true, points: scaled('g1') },
    ],
    rules: [{ axis: 'y', value: result.alpha, label: 'α = ½' }],
  };
}

export function nonRegularView({ change }: Knobs<'non-regular'>): View<'non-regular'> {
  const controls = dials('Inputs, with mean 0', change, SPREAD_DIALS);
  const plot = new Plot();
  const shown = reading();
  plot.element.classList.add('tall');
  return {
    introduction:
      'The model is y = a·b·x + noise, the smallest neural network, and the truth is 0. Any a is right when b = 0, and any b when a = 0, so counting parameters no longer gives the error. Section 2.2 of Yamazaki et al. covers such models.',
    controls: controls.element,
    figures: topic(
      'Two parameters that cost less than one',
      'A regular model with two parameters would level off at 1. This one stays under α = ½, and nears it only as 1/log n falls, because its pole has order β = 2.',
      plot.element,
      shown,
    ),
    showSettings: controls.set,
    showResult(result): void {
      shown.textContent = readNonRegular(result);
      plot.draw(nonRegularChart(result));
    },
  };
}
