import { InputError } from '../../runtime/errors';
import { hint, type OptionName } from '../../findings';
import { listColumns, quoteColumn } from '../../format';
import { nameKey } from '../../formats/names';

const LONGEST_COMPARED = 64;

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + Number(a[i] !== b[j])));
    }
    above = row;
  }
  return above[b.length];
}

function nearestName(names: string[], wanted: string): string | undefined {
  const key = nameKey(wanted).slice(0, LONGEST_COMPARED);
  const distances = names.map((name) => {
    const other = nameKey(name).slice(0, LONGEST_COMPARED);
    const isPart = Math.min(key.length, other.length) > 2 && (other.includes(key) || key.includes(other));
    return Math.min(isPart ? 0.5 : 1, editDistance(key, other) / Math.max(key.length, other.length));
  });
  const least = Math.min(...distances);
  return least <= 0.5 ? names[distances.indexOf(least)] : undefined;
}

/** The column with this name, or else with it but for letter case and spaces. */
export function findNamed<T extends { name: string }>(columns: T[], name: string): T | undefined {
  const key = nameKey(name);
  return (
    columns.find((column) => column.name === name) ?? columns.find((column) => nameKey(column.name) === key)
  );
}

/** The entries `name[0]`, `name[1]` and so on of a vector, where no column has the name itself. */
export function entriesNamed<T extends { name: string }>(columns: T[], name: string): T[] {
  if (findNamed(columns, name)) return [];
  return columns.filter((column) => column.name.replace(/\[\d+\]$/, '') === name);
}

/** `purpose` completes "has no column X", as in "for --target". */
export function requireNamed<T extends { name: string }>(
  columns: T[],
  name: string,
  file: string,
  option?: OptionName,
): T {
  const column = findNamed(columns, name);
  if (column) return column;
  const names = columns.map((each) => each.name);
  const nearest = nearestName(names, name);
  const help =
    nearest === undefined ? `it has ${listColumns(names, 8)}.` : `did you mean ${quoteColumn(nearest)}?`;
  const purpose = option ? `the "${option}" option` : 'the model';
  const hints = option && [hint(option)];
  throw new InputError(`${file} has no column ${quoteColumn(name)} for ${purpose}; ${help}`, { file, hints });
}
