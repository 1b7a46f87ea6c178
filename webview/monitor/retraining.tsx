import type { VNode } from 'preact';
import { plural } from '../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../src/core/metrics/catalog';
import { MetricRanges } from '../widgets/metric-ranges';
import { Aside, Notice } from '../widgets/sentences';
import { metricTitle } from '../wording';
import { spanText } from './figures';
import type { PartProps } from './host';

const LEVELS = { retrain: 'caution', keep: 'ok', 'cannot-tell': 'info' } as const;

export function Retraining({ report: { retraining } }: PartProps): VNode {
  if (!retraining)
    return (
      <Aside text="Whether a new fit would do better can be told once two batches have enough labels." />
    );
  const { advice, message, metric, current, refitted, gain, fittedOn, testedOn } = retraining;
  // The gain's range, laid off from the current figure, shows whether the two can be told apart.
  const sign = METRIC_BY_ID[metric].better === 'higher' ? 1 : -1;
  const [low, high] = [gain.low, gain.high].map((end) => current + sign * end).sort((a, b) => a - b);
  return (
    <div class="grid">
      <div class="stack">
        <Notice level={LEVELS[advice]} text={message} />
        <Aside text={`The new fit learnt from the labels of ${spanText(fittedOn.batches)}.`} />
      </div>
      <div class="figures stack">
        <h3>
          {metricTitle(metric)} on {plural(testedOn.rows, 'later row')}
        </h3>
        <MetricRanges
          label={`${formatMetric(metric, current)} as it is, ${formatMetric(metric, refitted)} refitted`}
          metric={metric}
          ranges={[
            { label: 'In service', tone: 'train', estimate: current },
            { label: 'Refitted', note: '90% range', tone: 'green', estimate: refitted, low, high },
          ]}
        />
      </div>
    </div>
  );
}
