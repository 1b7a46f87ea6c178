// A report as it is passed on: with figures over many rows, but no one row's values and no ids.
import type { FindingCode } from '../finding-codes';
import type { Finding } from '../findings';
import { quoteColumn } from '../format';
import { quoteCell } from '../formats/wording';
import type { FitProfile } from '../learners/ridge/result';
import { mean, sum } from '../numeric/summary';
import type { Options } from '../options';
import { levelLabel } from '../shift/columns/compare-levels';
import type { ColumnReport, Distribution } from '../shift/result';
import { perSide } from '../sides';
import type { ExactCounts } from '../table/dataset';
import type { Report } from './report';

/** A value that fewer rows hold may name one of them. */
const FEWEST_ROWS = 5;
const HIDDEN = '"…"';
/** These quote a class, a unit, a sheet, an option's value or a spelling of a gap. Whatever another finding quotes may be a row's. */
const QUOTING_NO_ROW =
  /class|sheet|unit-|placeholder|suspect-labels|prediction-scale|missing-(code|spellings|target)/;
/** The findings that give a cell's value without quotes. */
const BARE_VALUES: Partial<Record<FindingCode, [RegExp, string][]>> = {
  'outside-training': [
    [/` is [^`]+?, (?=below|above)/, '` is '],
    [/` is [^`]+?(?=, but always)/, '` has another value'],
  ],
  'ambiguous-date': [[/(?<=was read as |if it means ).+?(?=, and no|, set)/g, '…']],
  'ambiguous-number': [[/(?<=was read as |if it means )[-\d].*?(?=, and no|, set)/g, '…']],
};

type Known = Pick<Report, 'data' | 'columns' | 'findings'> & Partial<Pick<Report, 'classes'>>;

const rowsWith = ({ train, test }: Distribution, k: number, { data }: Known): number =>
  Math.round(train[k] * data.train.rows + test[k] * data.test.rows);

const hasLevels = ({ type, role }: ColumnReport): boolean => type === 'category' && role !== 'target';

/** An engine's counts, naming only the new levels that enough rows hold. */
export function exactWithoutRows(exact: ExactCounts): ExactCounts {
  const columns = exact.columns.map(({ newLevels, ...column }) => ({
    ...column,
    newLevels: newLevels && {
      ...newLevels,
      commonest: newLevels.commonest.filter(({ rows }) => rows >= FEWEST_ROWS),
    },
  }));
  return { ...exact, columns };
}

function countedLevels({ data: { exact } }: Known): string[] {
  const columns = exact ? exactWithoutRows(exact).columns : [];
  return columns.flatMap(({ newLevels }) => newLevels?.commonest.map(({ level }) => levelLabel(level)) ?? []);
}

/** Strikes out every quoted text but those that the report may hold. */
function quoteStriker(report: Known): (text: string) => string {
  const { columns, classes, findings } = report;
  const levels = columns.flatMap(({ distribution }) =>
    distribution && !distribution.edges
      ? distribution.labels.filter((_, k) => rowsWith(distribution, k, report) >= FEWEST_ROWS)
      : [],
  );
  const shown = new Set([
    ...[
      ...levels,
      ...countedLevels(report),
      ...(classes?.names ?? []),
      ...columns.map(({ name }) => name),
    ].flatMap((text) => [quoteCell(text), `"${text}"`]),
    ...columns.map(({ name }) => quoteColumn(name)),
    ...columns.flatMap(({ measure, change }) => (measure === 'words' && change.match(/".*?"/g)) || []),
    ...findings.flatMap(({ code, message }) => (QUOTING_NO_ROW.test(code) && message.match(/".*?"/g)) || []),
  ]);
  return (text) => {
    const parts = [...text.matchAll(/`[^`]*`|"[^"]*"/g)];
    const first = parts.find(([part]) => part.startsWith('"') && !shown.has(part));
    // A cell may itself hold quotes, so all is struck out up to the last.
    return first ? text.slice(0, first.index) + HIDDEN + text.slice(text.lastIndexOf('"') + 1) : text;
  };
}

function withoutBareValue(code: FindingCode, message: string): string {
  return (BARE_VALUES[code] ?? []).reduce((text, rule) => text.replace(...rule), message);
}

function findingsWithoutRows(report: Known): Finding[] {
  const strike = quoteStriker(report);
  return report.findings.map(({ fix, ...finding }) => ({
    ...finding,
    message: strike(withoutBareValue(finding.code, finding.message)),
    ...(fix && {
      fix: { ...fix, title: BARE_VALUES[finding.code] ? 'Read it the other way' : strike(fix.title) },
    }),
  }));
}

function withoutRareLevels(distribution: Distribution, report: Known): Distribution {
  const places = [...distribution.labels.keys()];
  const isRest = (k: number): boolean => /^\(\d+ others\)$/.test(distribution.labels[k]);
  const rare = places.filter((k) => isRest(k) || rowsWith(distribution, k, report) < FEWEST_ROWS);
  if (rare.every(isRest)) return distribution;
  const common = places.filter((k) => !rare.includes(k));
  return {
    labels: [...common.map((k) => distribution.labels[k]), '(others)'],
    ...perSide((side) => [
      ...common.map((k) => distribution[side][k]),
      sum(rare.map((k) => distribution[side][k])),
    ]),
  };
}

function columnsWithoutRows(report: Known): ColumnReport[] {
  const strike = quoteStriker(report);
  return report.columns.map((column) => {
    const { role, type, reason, unseen } = column;
    // The least and the greatest of some ids are ids.
    if (
      type === 'number' &&
      (role === 'group' || (role === 'ignored' && reason !== 'timestamp' && reason !== 'used to split'))
    ) {
      const sides = perSide((side) => ({ ...column[side], mean: null, sd: null, min: null, max: null }));
      return { ...column, ...sides, change: '', distribution: null };
    }
    if (!hasLevels(column)) return column;
    const distribution = column.distribution && withoutRareLevels(column.distribution, report);
    const levels =
      unseen?.levels.filter((level) =>
        [...(distribution?.labels ?? []), ...countedLevels(report)].includes(level),
      ) ?? [];
    return {
      ...column,
      change: strike(column.change),
      distribution,
      unseen: unseen && { ...unseen, levels },
    };
  });
}

/** Means of neighbouring points, which stand on no line. */
function pooled(points: FitProfile['points']['train']): FitProfile['points']['train'] {
  const sorted = points.toSorted((a, b) => a.x - b.x);
  const count = Math.floor(points.length / FEWEST_ROWS);
  return Array.from({ length: count }, (_, k) => {
    const own = sorted.slice(k * FEWEST_ROWS, k + 1 < count ? (k + 1) * FEWEST_ROWS : undefined);
    return { row: -1, line: 0, x: mean(own.map(({ x }) => x)), y: mean(own.map(({ y }) => y)) };
  });
}

function mapTexts<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === 'string' ? change(each) : each,
  ) as T;
}

export function passedOn(report: Report, { includeRows }: Pick<Options, 'includeRows'>): Report {
  if (includeRows) return report;
  const { verdict, doubts, data, rows, labelling, model, plan } = report;
  const [strike, findings] = [quoteStriker(report), findingsWithoutRows(report)];
  // The verdict repeats some findings word for word.
  const reword = (text: string): string =>
    strike(
      report.findings.reduce(
        (each, { message }, k) => each.replace(message, () => findings[k].message),
        text,
      ),
    );
  const profile = model?.profile;
  const backtest = plan?.backtest;
  return {
    ...report,
    verdict: mapTexts(verdict, reword),
    doubts: mapTexts(doubts, reword),
    data: {
      ...data,
      defects: mapTexts(data.defects, reword),
      ...(data.exact && { exact: exactWithoutRows(data.exact) }),
    },
    columns: columnsWithoutRows(report),
    findings,
    labelling: labelling && {
      ...labelling,
      columns: [],
      rows: labelling.rows.map((row) => ({ ...row, values: [], label: row.label && '…' })),
    },
    rows: {
      ...rows,
      leastSupported: rows.leastSupported.map((row) => ({
        ...row,
        note: strike(withoutBareValue('outside-training', row.note)),
      })),
      largestErrors: rows.largestErrors.map((row) => ({ ...row, note: '…' })),
    },
    model: profile
      ? { ...model, profile: { ...profile, points: perSide((side) => pooled(profile.points[side])) } }
      : model,
    plan:
      plan && backtest?.by === 'group'
        ? {
            ...plan,
            backtest: {
              ...backtest,
              blocks: backtest.blocks.map((block, k) => ({ ...block, label: `Block ${k + 1}` })),
            },
          }
        : plan,
  };
}
