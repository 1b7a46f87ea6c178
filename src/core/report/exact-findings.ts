// What the counts over all rows say. They replace what a sample seemed to say of the same things.
import type { Finding } from '../findings';
import { formatCount, formatDate, formatNumber, listWords, quoteColumn } from '../format';
import { levelLabel } from '../shift/columns/compare-levels';
import type { ColumnReport } from '../shift/result';
import type { ExactColumn, ExactCounts } from '../table/dataset';
import type { PartialReport } from './report';
import type { Situation } from './situation';

const CODES: readonly Finding['code'][] = ['unseen-category', 'unseen-missing', 'outside-training'];
/** How often chance alone may make any of these counts a warning. */
const FALSE_ALARMS = 0.01;
const LEVELS_NAMED = 3;

export interface ExactFinding extends Pick<Finding, 'code' | 'severity' | 'message'> {
  column: string;
  rows: number;
}

interface Count {
  code: Finding['code'];
  rows: number;
  /** The most test rows in one level, the gaps or one tail, and how many of those there are to choose among. */
  together: number;
  choices: number;
  /** A value lies a whole training range out, which is a warning whatever the count. */
  isFar?: boolean;
  /** What the rows do, after "100 of all 20,000,000 test rows". */
  phrase: string;
}

function countsOf({ name, gaps, outside, newLevels }: ExactColumn, isDate: boolean): Count[] {
  const column = quoteColumn(name);
  const verb = (rows: number): string => (rows === 1 ? 'has' : 'have');
  const counts: Count[] = [];
  if (newLevels && newLevels.rows > 0) {
    const { rows, count, commonest, known } = newLevels;
    const named = commonest
      .slice(0, LEVELS_NAMED)
      .map((each) => `"${levelLabel(each.level)}"${count > 1 ? ` (${formatCount(each.rows)})` : ''}`);
    if (named.length > 0 && count > named.length) named.push(`${formatCount(count - named.length)} more`);
    const list = named.length > 0 ? `: ${listWords(named, Infinity)}` : '';
    const phrase = `${verb(rows)} a level of ${column} that training lacks${list}`;
    counts.push({
      code: 'unseen-category',
      rows,
      together: commonest.at(0)?.rows ?? 1,
      choices: known + count,
      phrase,
    });
  }
  if (gaps.train === 0 && gaps.test > 0) {
    const phrase = `${verb(gaps.test)} no ${column}, which is never missing in training`;
    counts.push({ code: 'unseen-missing', rows: gaps.test, together: gaps.test, choices: 1, phrase });
  }
  for (const [side, end] of [
    ['below', 'min'],
    ['above', 'max'],
  ] as const) {
    const rows = outside?.[side];
    if (!rows) continue;
    const show = (value: number): string => (isDate ? formatDate(value) : formatNumber(value));
    const { train, test } = outside;
    const phrase = `${verb(rows)} ${column} ${side} its training range of ${show(train.min)} to ${show(train.max)}, as far as ${show(test[end])}`;
    const isFar = Math.abs(test[end] - train[end]) > train.max - train.min;
    counts.push({ code: 'outside-training', rows, together: rows, choices: 2, isFar, phrase });
  }
  return counts;
}

/**
 * If both tables came from one source, any k given rows would all be test rows with a chance of at most qᵏ, where q is
 * the test rows' share of all. A count is a warning where that stays small after Bonferroni's correction.
 */
export function exactFindings({ rows, columns }: ExactCounts, reports: ColumnReport[]): ExactFinding[] {
  const share = rows.test / (rows.train + rows.test);
  const findings = columns.flatMap((column) => {
    const isDate = reports.some(({ name, type }) => name === column.name && type === 'date');
    return countsOf(column, isDate).flatMap((count): ExactFinding[] => {
      const chance = 2 * columns.length * count.choices * share ** count.together;
      const isWarning = chance < FALSE_ALARMS || count.isFar === true;
      if (count.code === 'outside-training' && !isWarning) return [];
      const message = `${formatCount(count.rows)} of all ${formatCount(rows.test)} test rows ${count.phrase}.`;
      const severity = isWarning ? 'warning' : 'info';
      return [{ code: count.code, severity, message, column: column.name, rows: count.rows }];
    });
  });
  return findings.sort((a, b) => b.rows - a.rows);
}

export function withExactFindings<Parts extends Pick<PartialReport, 'data' | 'columns' | 'findings'>>(
  parts: Parts,
): Parts {
  const { exact } = parts.data;
  if (!exact) return parts;
  const counted = new Map(exact.columns.map((column) => [column.name, column]));
  const ofSample = parts.findings.filter(
    ({ code, column }) => !CODES.includes(code) || (column !== undefined && !counted.has(column)),
  );
  const ofAll = exactFindings(exact, parts.columns).map(({ code, severity, message, column }): Finding => ({
    code,
    severity,
    message,
    column,
  }));
  const all = [...ofAll, ...ofSample];
  const findings = ['error', 'warning', 'info'].flatMap((level) =>
    all.filter(({ severity }) => severity === level),
  );
  const columns = parts.columns.map((column) => {
    const fresh = counted.get(column.name)?.newLevels;
    if (!fresh) return column;
    const levels = fresh.commonest.slice(0, 5).map(({ level }) => levelLabel(level));
    return { ...column, unseen: fresh.rows > 0 ? { levels, share: fresh.rows / exact.rows.test } : null };
  });
  return { ...parts, findings, columns };
}

/** The largest count that chance does not explain. */
export function exactSentence({ report }: Situation): string | null {
  const [{ exact }, { findings }] = [report.data, report];
  const isExact = ({ code, column }: Finding): boolean =>
    CODES.includes(code) && (exact?.columns.some(({ name }) => name === column) ?? false);
  return findings.find((finding) => finding.severity === 'warning' && isExact(finding))?.message ?? null;
}
