import type { VNode } from 'preact';
import type { Role } from '../../../src/core/table/dataset';
import { formatCount, formatPercent, listWords } from '../../../src/core/format';
import type { ColumnType } from '../../../src/core/options';
import type { ColumnReport } from '../../../src/core/shift/result';
import { SIDES } from '../../../src/core/sides';
import { capitalized } from '../../../src/core/report/terms';
import { usePage, type WithHost, type WithReport } from '../../frame/context';
import { Plot } from '../../ui/plot';
import { Table } from '../../ui/table';
import { LinkButton } from '../../ui/text';
import { Dropdown } from '../../ui/toolkit';
import { Scrolls } from '../../widgets/scrolls';
import { Aside, Notice } from '../../widgets/sentences';
import { choicesOf, pText, ROLE_NAMES, SIDE_NAMES, TYPE_NAMES } from '../../wording';
import { withRole } from '../settings/with-role';
import { cellText, distributionPlot } from './distribution';

const MEASURES: Record<NonNullable<ColumnReport['measure']>, string> = {
  ks: 'the widest gap between the two cumulative distributions (Kolmogorov-Smirnov)',
  'total-variation': 'the share of rows that would have to change level (total variation)',
  'missing-rate': 'the difference in the share of missing values',
  words: 'how well its words tell test rows from training rows, from 0 to 1',
};

interface Props extends WithReport {
  column: ColumnReport;
}

function Statistics({ column }: { column: ColumnReport }): VNode {
  const names =
    column.type === 'number' ? (['mean', 'sd', 'min', 'max'] as const) : (['min', 'max'] as const);
  const shown = names.filter((name) => SIDES.some((side) => column[side][name] !== null));
  const text = (value: number | null): string => (value === null ? '–' : cellText(column, value));
  const label = `Statistics of ${column.name}`;
  return (
    <Scrolls label={label}>
      <Table
        label={label}
        columns={[
          { title: 'Rows' },
          ...[...shown, 'missing'].map((name) => ({ title: capitalized(name), numeric: true })),
        ]}
        rows={SIDES.map((side) => [
          SIDE_NAMES[side],
          ...shown.map((name) => text(column[side][name])),
          formatCount(column[side].missing),
        ])}
      />
    </Scrolls>
  );
}

function Controls({ column, report, host }: Props & WithHost): VNode {
  const { name } = column;
  const { remember } = usePage();
  const { options } = host;
  const change: typeof host.change = (changes) => {
    // The change may move the column in the ranking, and it should stay the one on show.
    remember({ column: name });
    host.change(changes);
  };
  const given = options.types.find((one) => one.column === name)?.type ?? '';
  const others = options.types.filter((one) => one.column !== name);
  const detect = { value: '' as const, label: given ? 'Detect' : `${TYPE_NAMES[column.type]} (detected)` };
  const cannotBe: Partial<Record<Role, boolean>> = {
    weight: column.type !== 'number',
    input: column.canInclude === false,
  };
  const roles = choicesOf(ROLE_NAMES).filter(({ value }) => !cannotBe[value]);
  return (
    <div class="fields">
      <Dropdown
        label="Role"
        choices={roles}
        value={column.role}
        onChange={(role) => change(withRole(options, report, name, role))}
      />
      <Dropdown<ColumnType | ''>
        label="Type"
        choices={[detect, ...choicesOf(TYPE_NAMES)]}
        value={given}
        onChange={(type) => change({ types: type ? [...others, { column: name, type }] : others })}
      />
    </div>
  );
}

export function ColumnDetail({ column, report }: Props): VNode {
  const { host } = usePage();
  const { name, reason, effect, measure, pValue, psi, unseen, distribution } = column;
  const test = pValue === null ? '' : `; ${pText(pValue)}, corrected for the number of columns`;
  const side = column.train.missing < report.data.train.rows ? 'train' : 'test';
  return (
    <div class="stack column-detail" role="group" aria-label="Selected column">
      {!distribution && <h3>{name}</h3>}
      <Plot spec={distributionPlot(column)} />
      {reason && <Notice level="info" text={`Left out: ${reason}.`} />}
      <Statistics column={column} />
      {unseen && unseen.share > 0 && (
        <Notice
          level="caution"
          text={`${formatPercent(unseen.share)} of test rows hold a level that training lacks: ${listWords(unseen.levels, 6)}.`}
        />
      )}
      {effect !== null && measure && (
        <Aside text={`Shift ${effect.toFixed(2)} is ${MEASURES[measure]}${test}.`} />
      )}
      {typeof psi === 'number' && (
        <Aside
          text={`PSI ${psi.toFixed(3)} is the population stability index, over ${column.type === 'category' ? 'the levels' : 'the training deciles'}; by custom, under 0.1 is stable and over 0.25 a large shift.`}
        />
      )}
      {host && (
        <LinkButton onClick={() => host.send({ type: 'openCell', address: { side, column: name } })}>
          Show in the file
        </LinkButton>
      )}
      {host && <Controls column={column} report={report} host={host} />}
    </div>
  );
}
