import type { VNode } from 'preact';
import type { WithReport } from '../../frame/context';
import type { Section } from '../../frame/section';
import { Plot } from '../../ui/plot';
import { Aside } from '../../widgets/sentences';
import { Confusion } from './confusion';
import { calibrationPlot } from './plots';
import { ClassShares } from './shares';
import { Threshold } from './threshold';

function Classes({ report }: WithReport): VNode | null {
  const { classes, data, labelling } = report;
  if (!classes) return null;
  const { names, confusion, curves, threshold, calibration, source } = classes;
  const isObserved = source === 'observed';
  const testRows = isObserved && labelling ? labelling.labelledRows : data.test.rows;
  return (
    <div class="stack roomy">
      <div class="grid">
        <ClassShares classes={classes} />
        {confusion && (
          <Confusion names={names} confusion={confusion} testRows={testRows} isObserved={isObserved} />
        )}
      </div>
      {curves && curves.test.length > 1 && threshold !== null && (
        <Threshold classes={classes} curves={curves} inUse={threshold} />
      )}
      {calibration && (
        <div class="grid halves">
          <div class="stack">
            <Plot spec={calibrationPlot(classes)} />
            <Aside
              text={`On the diagonal, the model’s probabilities can be taken at face value.${isObserved ? '' : ' The test rows’ curve is what we expect, and is not measured.'}`}
            />
          </div>
        </div>
      )}
    </div>
  );
}

export const classesSection: Section = {
  id: 'classes',
  title: 'Classes',
  part: 'classes',
  applies: ({ task, classes }) => task === 'classification' && classes !== null,
  Content: Classes,
};
