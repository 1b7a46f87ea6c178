import type { VNode } from 'preact';
import type { Comparison } from '../../src/core/forecast/result';
import { formatNumber, formatPercent, listWords } from '../../src/core/format';
import type { ModelReport, Retraining } from '../../src/core/learners/ridge/result';
import { formatDifference } from '../../src/core/metrics/catalog';
import { modelOf, predictionsOf, type MetricId } from '../../src/core/options';
import { capitalized, modelName, STANDING_NAMES } from '../../src/core/report/terms';
import { usePage, type WithHost, type WithReport } from '../frame/context';
import type { Section } from '../frame/section';
import { LinkButton, Prose } from '../ui/text';
import { Dropdown } from '../ui/toolkit';
import { MetricRanges } from '../widgets/metric-ranges';
import { Reason, Sentence, Topic } from '../widgets/sentences';
import { choicesOf, metricTitle, MODEL_NAMES } from '../wording';
import { WITHOUT_RIDGE_OPTIONS } from './theory/ridge-controls';

function standingText(metric: MetricId, { standing, difference }: Comparison['models'][number]): string {
  const name = capitalized(STANDING_NAMES[standing]);
  if (!difference) return name;
  const signed = (value: number): string => (value < 0 ? '−' : '+') + formatDifference(metric, value);
  const { estimate, low, high } = difference;
  return `${name}: ${signed(estimate)}${low < high ? ` (${signed(low)} to ${signed(high)})` : ''}`;
}

function Ranking({ comparison: { metric, models } }: { comparison: Comparison }): VNode {
  const { host } = usePage();
  const own = host ? predictionsOf(host.options) : [];
  // The last one named leads the report.
  const putLast = (model: string): void =>
    host?.change({ prediction: [...own.filter((one) => one !== model), model] });
  return (
    <Topic
      title={`${metricTitle(metric)} of each model on the test rows`}
      purpose={
        models.every(({ low, high }) => low === high)
          ? 'Best first, as the labels show.'
          : 'Best first, with 90% ranges. Differences are taken row by row, so they are surer than overlapping ranges suggest.'
      }
    >
      <MetricRanges
        label="Comparison of models"
        metric={metric}
        ranges={models.map((entry) => ({
          ...entry,
          label: <Prose text={capitalized(modelName(entry.model))} />,
          note: (
            <>
              {standingText(metric, entry)}{' '}
              {own.slice(0, -1).includes(entry.model) && (
                <LinkButton onClick={() => putLast(entry.model)}>Answer for this model</LinkButton>
              )}
            </>
          ),
          tone: entry.standing === 'worse' ? 'muted' : 'test',
          leads: entry.standing === 'best',
        }))}
      />
    </Topic>
  );
}

function ModelList({ host }: WithHost): VNode {
  return (
    <div class="fields wide">
      <Dropdown
        label="Our model"
        hideLabel
        choices={choicesOf(MODEL_NAMES)}
        value={modelOf(host.options)}
        onChange={(model) => host.change({ model, ...(model !== 'ridge' && WITHOUT_RIDGE_OPTIONS) })}
      />
    </div>
  );
}

function makeUp({ kind, members }: ModelReport): string {
  const nameOf = (member: 'ridge' | 'trees'): string => MODEL_NAMES[member].toLowerCase();
  if (kind !== 'blend') return `It is ${nameOf(kind)} alone.`;
  const parts = members.map(({ name, share }) => `${formatPercent(share)} ${nameOf(name)}`);
  return `Over these test rows it is ${listWords(parts)}.`;
}

function RetrainingGain({ gain, low, high }: Retraining): VNode {
  const change = (saved: number): string =>
    (saved > 0 ? '−' : '+') + `${formatNumber(100 * Math.abs(saved), 2)}%`;
  return (
    <Topic
      title="Retraining with the weights"
      purpose="The weights favour training rows that resemble the test rows."
    >
      <Sentence
        text={`If your model has no weights yet, and gains as ours does, the test loss would change by ${change(gain)} (90% interval ${change(high)} to ${change(low)}).`}
      />
    </Topic>
  );
}

function Models({ report: { comparison, model, retraining, data, relation } }: WithReport): VNode {
  const { host } = usePage();
  return (
    <div class="grid">
      {comparison && <Ranking comparison={comparison} />}
      <div class="stack roomy">
        {(host ?? model) && (
          <Topic title="Our model">
            {host && <ModelList host={host} />}
            {model?.status === 'ok' ? <Sentence text={makeUp(model)} /> : <Reason of={model} />}
          </Topic>
        )}
        {retraining && data.predictions.length > 0 && !relation?.changed && (
          <RetrainingGain {...retraining} />
        )}
      </div>
    </div>
  );
}

export const modelsSection: Section = {
  id: 'models',
  title: 'Models',
  part: 'comparison',
  applies: ({ data, comparison, model }) => data.target !== null && (comparison !== null || model !== null),
  Content: Models,
};
