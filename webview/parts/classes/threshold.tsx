// Dragging redraws from the curves that the report already holds; only the release asks for a new analysis.
import type { VNode } from 'preact';
import type { ClassesReport, OperatingPoint } from '../../../src/core/forecast/result';
import { hasProbabilities } from '../../../src/core/report/threshold-scale';
import { formatNumber, quoteColumn } from '../../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { SIDES, type PerSide } from '../../../src/core/sides';
import { usePage } from '../../frame/context';
import { useDraft } from '../../frame/use-draft';
import { Plot } from '../../ui/plot';
import { Slider } from '../../ui/slider';
import { Table } from '../../ui/table';
import { Button } from '../../ui/toolkit';
import { Scrolls } from '../../widgets/scrolls';
import { Topic } from '../../widgets/sentences';
import { figureText, metricTitle, sideNames } from '../../wording';
import { NumberField } from '../settings/controls';
import { curvePlot } from './plots';

const POINT_METRICS = ['accuracy', 'precision', 'recall', 'f1', 'cost'] as const;

function nearestIndex(points: OperatingPoint[], wanted: number): number {
  const distances = points.map(({ threshold }) => Math.abs(threshold - wanted));
  return distances.indexOf(Math.min(...distances));
}

interface AtThresholdProps {
  curves: PerSide<OperatingPoint[]>;
  names: PerSide<string>;
  index: number;
}

function AtThreshold({ curves, names, index }: AtThresholdProps): VNode {
  const metrics = POINT_METRICS.filter((id) => curves.test[index][id] !== undefined);
  return (
    <Scrolls label="Metrics at the threshold">
      <Table
        label="At this threshold"
        columns={[
          { title: `At ${formatNumber(curves.test[index].threshold)}` },
          ...metrics.map((id) => ({ title: metricTitle(id), numeric: true })),
        ]}
        rows={SIDES.map((side) => [
          names[side],
          ...metrics.map((id) => figureText(curves[side][index][id], (value) => formatMetric(id, value))),
        ])}
      />
    </Scrolls>
  );
}

interface ThresholdProps {
  classes: ClassesReport;
  curves: PerSide<OperatingPoint[]>;
  inUse: number;
}

export function Threshold({
  classes: { positive, bestThreshold: best, source },
  curves,
  inUse,
}: ThresholdProps): VNode {
  const { host } = usePage();
  const [dragged, setDragged] = useDraft<number>();
  const names = sideNames({ source });
  const shown = dragged ?? inUse;
  const index = nearestIndex(curves.test, shown);
  const use = (threshold: number | undefined): void => {
    setDragged(threshold);
    host?.change({ threshold });
  };
  const onMove = (at: number): void => setDragged(curves.test[at].threshold);
  const onRelease = (at: number): void => use(curves.test[at].threshold);
  return (
    <Topic
      title="Threshold"
      purpose={`A row is predicted ${quoteColumn(positive ?? 'positive')} from this score up. Drag the slider, or the triangle on a curve.`}
    >
      <div class="grid">
        <div class="stack">
          <div class="threshold-controls screen-only">
            <Slider
              label="Threshold"
              stops={curves.test.length}
              index={index}
              text={formatNumber(shown)}
              onInput={onMove}
              onChange={onRelease}
            />
            {host && (
              <NumberField
                label="Exact value"
                rule={hasProbabilities(curves) ? 'probability' : 'any'}
                placeholder="Default"
                value={host.options.threshold}
                onChange={use}
              />
            )}
          </div>
          {best && (
            <div class="row">
              <p>
                {best.metric === 'cost' ? 'Cheapest' : 'Best'} on the test rows:{' '}
                <b>{formatNumber(best.threshold, 6)}</b>, with {source === 'observed' ? '' : 'expected '}
                {METRIC_BY_ID[best.metric].name} {formatMetric(best.metric, best.value)}.
              </p>
              {host && best.threshold !== inUse && best.value !== best.inUse && (
                <Button onClick={() => use(best.threshold)}>Use the best threshold</Button>
              )}
            </div>
          )}
        </div>
        <AtThreshold curves={curves} names={names} index={index} />
        <Plot spec={curvePlot('roc', curves, names, { index, onMove, onRelease })} />
        <Plot spec={curvePlot('precisionRecall', curves, names, { index, onMove, onRelease })} />
      </div>
    </Topic>
  );
}
