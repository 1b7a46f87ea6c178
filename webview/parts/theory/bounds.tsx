// The bounds on the test loss, and the terms of Theorem 2.
import type { VNode } from 'preact';
import type { BoundReport } from '../../../src/core/forecast/result';
import { formatNumber, formatPercent } from '../../../src/core/format';
import { BOUND_TERMS, THEORY_TERMS, upperName } from '../../../src/core/report/terms';
import type { Status } from '../../../src/core/status';
import type { WithReport } from '../../frame/context';
import { Table } from '../../ui/table';
import { Bar } from '../../widgets/bar';
import { Glossary } from '../../widgets/glossary';
import { Aside, Notice, Reason, Topic } from '../../widgets/sentences';
import { figureText, pText } from '../../wording';

/** The report's bounds are on the MSE or the error rate. */
const UNITS = {
  rmse: { title: 'RMSE', scale: (mse: number): number => Math.sqrt(Math.max(0, mse)), format: formatNumber },
  errorRate: { title: 'Error rate', scale: (rate: number): number => rate, format: formatPercent },
};

interface BoundsProps {
  bound: Status & Pick<BoundReport, 'bounds' | 'upperFrom'>;
  upper: number | null;
  unit: keyof typeof UNITS;
}

function BoundsTable({ bound, upper, unit }: BoundsProps): VNode {
  const { title, scale, format } = UNITS[unit];
  const entries = (Object.keys(BOUND_TERMS) as (keyof typeof BOUND_TERMS)[]).map((key) => ({
    ...BOUND_TERMS[key],
    loss: bound.bounds[key],
  }));
  if (upper !== null) entries.push({ name: upperName(bound), purpose: '', loss: upper });
  const top = scale(Math.max(...entries.map(({ loss }) => loss ?? 0)));
  return (
    <Topic title={THEORY_TERMS.bounds.name} purpose={`${THEORY_TERMS.bounds.purpose}.`}>
      <Reason of={bound} />
      {top > 0 && (
        <Table
          label="Bounds"
          columns={[{ title: 'Bound' }, { title: '' }, { title, numeric: true }]}
          rows={entries.map(({ name, purpose, loss }) => [
            purpose ? [name, <div class="aside">{purpose}</div>] : <b>{name}</b>,
            <Bar tone="muted" length={scale(loss ?? 0) / top} />,
            figureText(loss, (known) => format(scale(known))),
          ])}
        />
      )}
    </Topic>
  );
}

export function Bounds({ report: { bound, classes } }: WithReport): VNode | null {
  if (classes?.bound)
    return <BoundsTable bound={classes.bound} upper={classes.bound.upper} unit="errorRate" />;
  return bound ? <BoundsTable bound={bound} upper={bound.mseUpper} unit="rmse" /> : null;
}

function withError(value: number | null | undefined, error: number | undefined): string | null {
  if (value === null || value === undefined) return null;
  return formatNumber(value) + (error === undefined ? '' : ` ± ${formatNumber(error, 2)}`);
}

export function Theorem({ report: { bound, classes, relation } }: WithReport): VNode | null {
  const m = (classes?.bound ?? bound)?.m ?? null;
  const [d1, d2] = (['d1', 'd2'] as const).map((key) => classes?.bound?.[key] ?? relation?.[key] ?? null);
  if ([m, d1, bound?.g0 ?? null].every((value) => value === null)) return null;
  const rough = m !== null && !classes?.bound && !bound?.mExact;
  const { table1, pValue = null } = relation ?? {};
  return (
    <Topic
      title="Generalization error"
      purpose="Theorem 2 of Yamazaki et al. (2007) limits the test side by the training side: G¹ ≤ M·G⁰ + D₁ + D₂."
    >
      <Glossary
        entries={[
          [THEORY_TERMS.g0, withError(bound?.g0, bound?.g0Error)],
          [THEORY_TERMS.g1, withError(bound?.g1, bound?.g1Error)],
          [THEORY_TERMS.m, rough ? `about ${formatNumber(m, 2)}` : m],
          [THEORY_TERMS.g1Upper, bound?.g1Upper ?? null],
          [THEORY_TERMS.d1, d1],
          [THEORY_TERMS.d2, d2],
        ]}
      />
      {bound?.theoremNote && <Notice level="info" text={bound.theoremNote} />}
      {pValue !== null && <Aside text={`The test for a changed relation gives ${pText(pValue)}.`} />}
      {table1 && (
        <Aside
          text={`In the paper’s Table 1 this is “${table1.row}”, with a model that ${table1.biased ? 'misses' : 'holds'} the truth: ${table1.statement}. B₀ and B₁ are what G⁰ and G¹ fall to with endless rows.`}
        />
      )}
    </Topic>
  );
}
