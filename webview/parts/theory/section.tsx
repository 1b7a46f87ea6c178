// The papers' quantities, complete but folded away.
import type { VNode } from 'preact';
import type { RowsReport } from '../../../src/core/forecast/result';
import { DETAILS_TITLE } from '../../../src/core/report/terms';
import { usePage, type WithReport } from '../../frame/context';
import type { Section } from '../../frame/section';
import { Disclosure } from '../../widgets/disclosure';
import { RowList } from '../../widgets/row-list';
import { Bounds, Theorem } from './bounds';
import { LearningCurveTopic } from './learning-curve';
import { Ridge } from './ridge';
import { Weights } from './weights';

const ID = 'theory';

function InfluentialRows({ rows }: { rows: RowsReport }): VNode {
  return (
    <div class="grid">
      <RowList
        title="Heaviest training rows"
        purpose="They look most like the test rows."
        side="train"
        notes={rows.heaviest}
        pageSize={5}
        noteTitle="Weight"
      />
      <RowList
        title="Training rows that dominate the error"
        purpose="By their weighted loss. Check their labels."
        side="train"
        notes={rows.largestErrors}
        pageSize={5}
        noteTitle="Target"
        shareTitle="Share"
      />
      <RowList
        title="Test rows that would teach the ridge most"
        purpose="For improving the fit, not for checking the forecast: their labels would remove the most predictive variance."
        side="test"
        notes={rows.labelNext}
        pageSize={5}
        noteTitle="Gain"
        shareTitle="In all"
      />
    </div>
  );
}

function Theory({ report }: WithReport): VNode {
  const { model, weights, learningCurve, rows } = report;
  const { status, stale } = usePage().view;
  const awaited = status === 'running' && [model, weights, learningCurve, rows].includes(undefined);
  return (
    <Disclosure
      id={ID}
      summary="The ridge and its criteria, the weights, the bounds and the learning curve"
      whole
    >
      <div class="stack divided" aria-busy={stale.includes('model')}>
        {model && model.kind !== 'trees' && <Ridge report={report} model={model} />}
        {weights && <Weights report={report} weights={weights} />}
        <div class="grid">
          <Bounds report={report} />
          <Theorem report={report} />
          {learningCurve && <LearningCurveTopic curve={learningCurve} />}
        </div>
        {rows && <InfluentialRows rows={rows} />}
        {awaited && <p class="pending">More is still being worked out…</p>}
      </div>
    </Disclosure>
  );
}

export const theorySection: Section = { id: ID, title: DETAILS_TITLE, shortTitle: 'Theory', Content: Theory };
