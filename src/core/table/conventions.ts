import type { FormatOverrides } from '../options';
import type { DateOrder } from './dates';
import type { Layout } from './layout';
import type { DecimalMark } from './numbers';
import { prevailingKind, votesFor, type CellKind, type ValueReading } from './readings';

/** A way to read a column, and whether the user or some cell vouches for it. */
export interface Convention {
  reading: ValueReading;
  certain: boolean;
}

export interface ColumnGuess {
  kind: CellKind;
  number: Convention;
  date: Convention;
}

const MOST_VOTERS = 40;

/** A column's own cells decide; failing them, the file's other columns; failing those, the fallback. */
function elect<Way>(own: number, others: number, [first, second]: [Way, Way], fallback: Way): [Way, boolean] {
  const votes = own || others;
  return votes === 0 ? [fallback, false] : [votes > 0 ? first : second, true];
}

/** What each column's first cells suggest: its kind, decimal mark and order of day and month. */
export function guessColumns({ samples, separator }: Layout, format: FormatOverrides): ColumnGuess[] {
  const kinds = samples.map(prevailingKind);
  const poll = (reading: ValueReading): number[] =>
    samples.map((cells, j) => {
      if (kinds[j] !== reading.type) return 0;
      return Math.sign(votesFor(reading, cells.filter((cell) => /\d\D\d/.test(cell)).slice(0, MOST_VOTERS)));
    });
  const forPoint = poll({ type: 'number', way: 'point' });
  const forMonthFirst = poll({ type: 'date', way: 'mdy' });
  const [allForPoint, allForMonthFirst] = [forPoint, forMonthFirst].map((votes) =>
    votes.reduce((a, b) => a + b, 0),
  );
  const isEuropean = separator === 'semicolon' || allForPoint < 0;

  return samples.map((cells, j) => {
    const has = (pattern: RegExp): boolean => cells.some((cell) => pattern.test(cell));
    const usualMark = separator === 'semicolon' && has(/,/) ? 'comma' : 'point';
    const usualOrder = isEuropean || has(/^\d+\.\d+\./) ? 'dmy' : 'mdy';
    const [mark, sureOfMark] = elect<DecimalMark>(forPoint[j], allForPoint, ['point', 'comma'], usualMark);
    const [order, sureOfOrder] = elect<DateOrder>(
      forMonthFirst[j],
      allForMonthFirst,
      ['mdy', 'dmy'],
      usualOrder,
    );
    return {
      kind: kinds[j],
      number: {
        reading: { type: 'number', way: format.decimal ?? mark },
        certain: sureOfMark || format.decimal !== undefined,
      },
      date: {
        reading: { type: 'date', way: format.dateOrder ?? order },
        certain: sureOfOrder || format.dateOrder !== undefined,
      },
    };
  });
}
