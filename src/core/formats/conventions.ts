import type { FormatOverrides } from '../options';
import { isMissing } from './numbers';
import { CLOCK_UNITS, unitOf, withoutFlags } from './quantities';
import { FEW_VALUES } from './column-types';
import { prevailingKind, votesFor, type CellKind, type ValueReading } from './readings';
import type { CellType, DeclaredType, TableHead } from './table-source';
import { unixUnitOf } from './unix-time';

/** A way to read a column, and whether the user or some cell vouches for it. */
interface Convention {
  reading: ValueReading;
  certain: boolean;
}

export interface ColumnGuess {
  type: CellType;
  /** The type stands whatever the rest of the column holds. */
  isFinal: boolean;
  number: Convention;
  date: Convention;
}

const MOST_VOTERS = 40;
/** Fewer than half of all decimals ascend, so this many in a row do so by chance in under 1% of columns. */
const FEWEST_LISTS = 8;

/** For each column of the reading's type: 1 if its cells favour that way, -1 if the other, else 0. */
function poll(reading: ValueReading, samples: string[][], kinds: CellKind[]): number[] {
  const voters = (cells: string[]): string[] =>
    cells.filter((cell) => /\d\D\d/.test(cell)).slice(0, MOST_VOTERS);
  return samples.map((cells, j) =>
    kinds[j] === reading.type ? Math.sign(votesFor(reading, voters(cells))) : 0,
  );
}

/** The way that the file's columns favour, and whether none dissents. */
function consensus(votes: number[]): { lead: number; isUnanimous: boolean } {
  return { lead: votes.reduce((a, b) => a + b, 0), isUnanimous: votes.includes(1) !== votes.includes(-1) };
}

/** A survey's multiple choices, such as 1,3 and 2: each list ascends, and some choices stand alone. */
function areChoices(filled: string[]): boolean {
  const lists = filled.filter((cell) => cell.includes(','));
  const ascends = (cell: string): boolean =>
    cell.split(',').every((choice, i, all) => i === 0 || Number(choice) > Number(all[i - 1]));
  return (
    lists.length >= FEWEST_LISTS &&
    lists.length < filled.length &&
    filled.every((cell) => /^[1-9](, ?[1-9])*$/.test(cell)) &&
    lists.every(ascends)
  );
}

/** A type that the file or the cells settle. Whole numbers that were stored as strings are codes. */
function finalType(cells: string[], declared?: DeclaredType): CellType | undefined {
  if (declared && declared !== 'string') return declared;
  const filled = cells.filter((cell) => cell !== '');
  const areDigits = declared && filled.length > 0 && filled.every((cell) => /^\d+$/.test(cell));
  return areDigits || areChoices(filled) ? 'category' : undefined;
}

/** A few values with a unit, such as 4G and 5G, do as well as a category. */
function quantityKind(cells: string[]): { kind: CellKind; unit?: string } {
  const kind = prevailingKind(cells);
  if (kind !== 'word') return { kind };
  const filled = cells.filter((cell) => !isMissing(cell));
  const unit = unitOf(filled);
  const isMeasured = new Set(filled).size > FEW_VALUES || CLOCK_UNITS.includes(unit ?? '');
  const isNumber =
    isMeasured && (unit !== undefined || prevailingKind(filled.map(withoutFlags)) === 'number');
  return { kind: isNumber ? 'number' : kind, unit };
}

/**
 * What each column's first cells suggest: its type, unit, decimal mark and order of day and month.
 * Its own cells decide; failing them, the file's other columns; failing those, what goes with the separator.
 */
export function guessColumns(
  { samples, separator, declared }: TableHead,
  format: FormatOverrides,
): ColumnGuess[] {
  const finals = samples.map((cells, j) => finalType(cells, declared?.[j]));
  const quantities = samples.map((cells, j) => (finals[j] ? { kind: 'word' as const } : quantityKind(cells)));
  const kinds = quantities.map(({ kind }) => kind);
  const forPoint = poll({ type: 'number', way: 'point' }, samples, kinds);
  const forMonthFirst = poll({ type: 'date', way: 'mdy' }, samples, kinds);
  const [marks, orders] = [forPoint, forMonthFirst].map(consensus);
  const isEuropean = separator === 'semicolon' || marks.lead < 0;
  // Between commas, a quoted "1,2" may be a list, so it cannot vouch for another column.
  const othersVouch = marks.isUnanimous && !(separator === 'comma' && marks.lead < 0);

  return samples.map((cells, j) => {
    const has = (pattern: RegExp): boolean => cells.some((cell) => pattern.test(cell));
    const point = forPoint[j] || marks.lead || (separator === 'semicolon' && has(/,/) ? -1 : 1);
    const monthFirst = forMonthFirst[j] || orders.lead || (isEuropean || has(/^\d+\.\d+\./) ? -1 : 1);
    const { kind, unit }: { kind: CellKind; unit?: string } = quantities[j];
    const unixUnit = unixUnitOf(cells.filter((cell) => !isMissing(cell)));
    const mark = finals[j] === 'number' ? 'point' : (format.decimal ?? (point > 0 ? 'point' : 'comma'));
    return {
      type: finals[j] ?? (kind === 'word' ? 'category' : kind === 'date' ? kind : 'number'),
      isFinal: finals[j] !== undefined,
      number: {
        reading: { type: 'number', way: mark, ...(unit !== undefined && { unit }) },
        certain: format.decimal !== undefined || forPoint[j] !== 0 || othersVouch || finals[j] === 'number',
      },
      date: {
        reading: {
          type: 'date',
          way: format.dateOrder ?? (monthFirst > 0 ? 'mdy' : 'dmy'),
          ...(unixUnit && { unixUnit }),
        },
        certain: format.dateOrder !== undefined || forMonthFirst[j] !== 0 || orders.isUnanimous,
      },
    };
  });
}
