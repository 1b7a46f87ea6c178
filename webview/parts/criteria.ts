// Each criterion over λ, and what it would choose.
import { formatNumber } from '../../src/core/format';
import type { Criterion } from '../../src/core/options';
import type { CriterionChoice, ModelReport } from '../../src/core/regression/result';
import type { Axis, PlotSpec, Series, Tone } from '../charts/spec';
import { el, linkButton, prose, table, type Child } from '../dom';
import type { Page } from '../page';
import { aside, heading } from '../widgets';
import { CRITERION_NAMES, numberText } from '../wording';

const CRITERIA: Record<Criterion, { tone: Tone; meaning: string }> = {
  auto: { tone: 'ink', meaning: 'Weighted validation, times the variance at the test rows' },
  jtest: { tone: 'test', meaning: 'Bias and variance at these very test rows' },
  iwsic: { tone: 'gold', meaning: 'Ĵ_test for a model that misses the truth' },
  iwcv: { tone: 'green', meaning: 'Leave-one-out error, weighted towards the test rows' },
  iwaic: { tone: 'purple', meaning: 'Weighted training error, plus a penalty' },
  loo: { tone: 'train', meaning: 'Leave-one-out error, blind to the shift' },
  iwsc: { tone: 'test', meaning: 'Stochastic complexity, weighted towards the test rows' },
  sc: { tone: 'train', meaning: 'Stochastic complexity (empirical Bayes), blind to the shift' },
};

function seriesOf({ criterion, curve, ridge }: CriterionChoice, ridges: number[]): Series[] {
  const label = CRITERION_NAMES[criterion];
  const { tone } = CRITERIA[criterion];
  const points = ridges.map((x, index) => ({ x, y: curve[index] ?? null }));
  const chosen = points.filter(({ x }) => x === ridge);
  return [
    { label, tone, kind: 'line', points },
    { label: `${label}’s choice`, tone, kind: 'points', marked: true, unlisted: true, points: chosen },
  ];
}

/** The curves soar at large λ, which would flatten the minima that they are drawn for. */
function rangeNearMinima(choices: CriterionChoice[], unit: CriterionChoice['unit']): Pick<Axis, 'max'> {
  const curves = choices.map(({ curve }) => curve.filter((value) => value !== null));
  const highestMinimum = Math.max(...curves.map((curve) => Math.min(...curve)));
  const max = highestMinimum + (unit === 'mse' ? Math.abs(highestMinimum) : 0.5);
  return curves.flat().some((value) => value > max) ? { max } : {};
}

export function criteriaPlot(
  { choices, ridges }: ModelReport,
  unit: CriterionChoice['unit'],
  index: number,
  target: string,
): PlotSpec | null {
  const drawn = choices.filter(
    (choice) => choice.unit === unit && choice.curve.some((value) => value !== null),
  );
  if (drawn.length === 0) return null;
  const picks = drawn.map(
    ({ criterion, ridge }) => `${CRITERION_NAMES[criterion]} chooses λ = ${numberText(ridge)}`,
  );
  return {
    title: unit === 'mse' ? 'Error criteria over λ' : 'Bayesian criteria over λ',
    description: `Lower is better. ${picks.join('; ')}.`,
    x: { label: 'Penalty λ (markers show each choice)', log: true, min: ridges[0], max: ridges.at(-1) },
    y: {
      label: unit === 'mse' ? `MSE of ${target}` : 'Nats per training row',
      ...rangeNearMinima(drawn, unit),
    },
    series: drawn.flatMap((choice) => seriesOf(choice, ridges)).reverse(),
    rules: [{ axis: 'x', value: ridges[index], label: `λ = ${formatNumber(ridges[index])}` }],
  };
}

export function choicesTable(page: Page, { choices, criterion: inUse }: ModelReport): Child {
  const rowOf = ({ criterion, ridge, flattening, onEdge, reason }: CriterionChoice): Child[] => {
    const name = CRITERION_NAMES[criterion];
    const use = (): void => page.change({ select: criterion }, 'ridge', 'flattening');
    return [
      [
        page.host && ridge !== null
          ? linkButton(name, use, { title: `Choose by ${name}`, 'data-key': criterion })
          : name,
        criterion === inUse && el('span', { class: 'tag' }, 'in use'),
        el('div', { class: 'aside' }, prose(reason ?? CRITERIA[criterion].meaning)),
      ],
      numberText(ridge) + (onEdge ? '*' : ''),
      numberText(flattening),
    ];
  };
  const columns = [{ title: 'Criterion' }, { title: 'λ', numeric: true }, { title: 'γ', numeric: true }];
  return [
    heading('What each criterion would choose'),
    table('Each criterion’s choice', columns, choices.map(rowOf)),
    choices.some(({ onEdge }) => onEdge) && aside('* At the edge of the range tried.'),
  ];
}
