import { InputError } from '../../runtime/errors';
import { hint } from '../../findings';
import { listWords, quoteColumn } from '../../format';
import { parseDate, zoneIn } from '../../formats/dates';
import { isMissing, parseNumber } from '../../formats/numbers';
import type { Table } from '../../formats/table';
import { quoteCell } from '../../formats/wording';
import type { CategoryColumn, NumberColumn } from '../dataset';
import type { JoinedFiles } from '../files';
import type { JoinedColumn } from '../columns/join';
import { keyerFor } from '../cells/levels';
import { findNamed, requireNamed } from '../columns/lookup';
import { clockLead } from './local-time';

type RowTest = (row: number) => boolean;

export interface Split {
  isTest: RowTest;
  /** The column that the rule names. */
  column?: string;
}

const COMPARISONS: Record<string, (cell: number, value: number) => boolean> = {
  '>=': (cell, value) => cell >= value,
  '<=': (cell, value) => cell <= value,
  '>': (cell, value) => cell > value,
  '<': (cell, value) => cell < value,
};
const DAY = 86_400_000;

function lastRows(amount: string, isPercent: boolean, { index, rows, source }: Table): Split {
  const size = Number(amount);
  const { rowNumbers, fileRow } = index;
  const whole = source.facts.sample?.of ?? rows;
  const count = isPercent || size < 1 ? Math.round((whole * size) / (isPercent ? 100 : 1)) : size;
  return { isTest: (row) => (rowNumbers?.[fileRow[row]] ?? row) >= whole - count };
}

function valueIn({ cells, name }: JoinedColumn, type: NumberColumn['type'], text: string): number {
  const [own] = cells.values();
  const order = 'reading' in own && own.reading.way === 'dmy' ? 'dmy' : 'mdy';
  const readings =
    type === 'date' ? [parseDate(text, order)] : [parseNumber(text, 'point'), parseNumber(text, 'comma')];
  const value = readings.find((reading) => !Number.isNaN(reading));
  if (value !== undefined) return value;
  throw new InputError(
    `The split compares ${quoteColumn(name)} with ${quoteCell(text)}, which is not a ${type}.`,
    { hints: [hint('split')] },
  );
}

async function numberTest(
  column: JoinedColumn,
  data: NumberColumn,
  operator: string,
  text: string,
): Promise<RowTest> {
  const values = data.values.train;
  if (operator === '=' && isMissing(text)) return (row) => Number.isNaN(values[row]);
  const value = valueIn(column, data.type, text);
  const holds = operator === '=' ? (a: number, b: number): boolean => a === b : COMPARISONS[operator];
  if (data.type !== 'date' || !column.train || zoneIn(text) !== '') return (row) => holds(values[row], value);
  const leadOf = await clockLead(column.train);
  return (row) => {
    const time = values[row];
    // No zone can move a time that lies further off across the rule's.
    const local = Math.abs(time - value) < 2 * DAY ? time + leadOf(row, time) : time;
    // A date with no time stands for its whole day.
    return holds(text.includes(':') ? local : Math.floor(local / DAY) * DAY, value);
  };
}

function levelTest(
  column: JoinedColumn,
  { levels, codes }: CategoryColumn,
  operator: string,
  text: string,
): RowTest {
  const name = quoteColumn(column.name);
  if (column.hasTooManyLevels) throw new InputError(`${name} has too many different values to split by.`);
  if (operator !== '=') {
    throw new InputError(
      `${name} is a category, so the split can compare it only with = or !=, not ${operator}.`,
      { hints: [hint('split')] },
    );
  }
  const keyOf = keyerFor(levels);
  const code = levels.findIndex((level) => keyOf(level) === keyOf(text));
  if (code >= 0 || isMissing(text)) return (row) => codes.train[row] === code;
  throw new InputError(
    `No row has ${quoteCell(text)} in ${name}, which holds ${listWords(levels.map(quoteCell), 6)}.`,
  );
}

/** A rule such as `yr=1`, `day>=2012-01-01` or `last:20%`, as a test of the training file's rows. */
export async function parseSplit(rule: string, { columns, train }: JoinedFiles): Promise<Split> {
  const last = /^\s*last\s*:\s*(\d*\.?\d+)\s*(%?)\s*$/i.exec(rule);
  if (last) return lastRows(last[1], last[2] === '%', train.table);
  // A column's name may itself hold an operator, so the first that follows a known name is the one.
  const operators = [...rule.matchAll(/!=|<>|[<>=]=?/g)];
  const bare = (text: string): string => text.trim().replace(/^(["'`])(.*)\1$/, '$2');
  const found =
    operators.find(({ index }) => findNamed(columns, bare(rule.slice(0, index)))) ?? operators.at(0);
  if (!found) {
    throw new InputError(
      `The split ${quoteCell(rule)} is not a rule such as yr=1, day>=2012-01-01 or last:20%.`,
    );
  }
  const column = requireNamed(columns, bare(rule.slice(0, found.index)), train.table.name, 'split');
  const text = bare(rule.slice(found.index + found[0].length));
  const isNegated = found[0] === '!=' || found[0] === '<>';
  const operator = isNegated || found[0] === '==' ? '=' : found[0];
  const { data } = column;
  const holds =
    'values' in data
      ? await numberTest(column, data, operator, text)
      : levelTest(column, data, operator, text);
  return { isTest: isNegated ? (row) => !holds(row) : holds, column: column.name };
}
