import { InputError } from '../../runtime/errors';
import type { FormatOverrides } from '../../options';
import { headRows, isComment, typicalRows, type HeadText } from './head';
import { kindOf } from '../readings';
import { unquote } from './records';

export type SeparatorName = NonNullable<FormatOverrides['separator']>;

/** On a tie the earlier wins, since a comma is the likeliest to stand inside a cell. */
export const SEPARATOR_CHARACTERS: Record<SeparatorName, string> = {
  tab: '\t',
  semicolon: ';',
  bar: '|',
  comma: ',',
};

const NAMES = Object.keys(SEPARATOR_CHARACTERS) as SeparatorName[];

/** Excel's first line, `sep=;`, with its length. */
export function declaredSeparator(text: string): { name: SeparatorName; length: number } | undefined {
  const match = /^"?sep=([,;\t|])"?[,;\t| ]*(\r\n?|\n|$)/i.exec(text);
  const name = NAMES.find((each) => SEPARATOR_CHARACTERS[each] === match?.[1]);
  return match && name ? { name, length: match[0].length } : undefined;
}

/** High when the rows split evenly, and into cells that hold no other separator unless as a number does. */
function score(head: HeadText, separator: string): number {
  const { rows } = headRows(head, separator);
  const typical = typicalRows(rows);
  if (typical.length === 0 || typical[0].texts.length < 2) return 0;
  const cells = typical.slice(0, 10).flatMap(({ record }) => record.cells.slice(0, 20));
  const clean = cells.filter(({ text, start, end }) => {
    const wasQuoted = end - start > text.length;
    return wasQuoted || !/[,;\t|"]/.test(text) || kindOf(text.trim()) !== 'word';
  });
  const evenShare = typical.length / Math.max(typical.length, rows.filter((row) => !isComment(row)).length);
  return evenShare * (1 + clean.length / cells.length);
}

/** A name over numbers such as 1,5: one column, although every row but the first holds a comma. */
function isOneNumberColumn({ text, start }: HeadText): boolean {
  const lines = text.slice(start, start + 2000).split(/[\r\n]+/, 50);
  const [name, ...cells] = lines.slice(0, -1).map((line) => unquote(line).text.trim());
  const kinds = cells.map(kindOf);
  return (
    kinds.includes('number') && !kinds.includes('word') && !name.includes(',') && kindOf(name) === 'word'
  );
}

export function guessSeparator(head: HeadText): SeparatorName {
  const present = NAMES.filter((name) => head.text.includes(SEPARATOR_CHARACTERS[name]));
  if (present.length === 0) return 'comma';
  if (present[0] === 'comma')
    return isOneNumberColumn(head) && !head.text.includes('"') ? 'semicolon' : 'comma';
  const scores = present.map((name) => score(head, SEPARATOR_CHARACTERS[name]));
  const best = Math.max(...scores);
  return best > 0 ? present[scores.indexOf(best)] : 'comma';
}

/** Refuses a lone column whose every cell is several numbers with spaces between. */
export function checkNotSpaced(file: string, samples: string[][]): void {
  const isSeveralNumbers = (cell: string): boolean =>
    kindOf(cell) === 'word' && cell.split(/\s+/, 20).filter((part) => kindOf(part) === 'number').length > 1;
  if (samples.length > 1 || samples[0].length === 0 || !samples[0].every(isSeveralNumbers)) return;
  throw new InputError(
    `${file} seems to separate its columns by spaces; save it with commas, semicolons, tabs or bars.`,
    { file },
  );
}
