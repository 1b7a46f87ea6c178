// Which files an analysis reads. In the editor, its options name them by URI.
import type { Place } from '../core/findings';
import type { FormatOverrides, Options } from '../core/options';

export type FileRole = Place['source'];
type Files = Pick<Options, FileRole>;

const ROLES: FileRole[] = ['train', 'test', 'labels'];

export const isTableName = (name: string): boolean => /\.(csv|tsv)$/i.test(name);

export function filesOf(files: Files): { role: FileRole; uri: string }[] {
  return ROLES.flatMap((role) => (files[role] === undefined ? [] : [{ role, uri: files[role] }]));
}

export const roleOf = (files: Files, uri: string): FileRole | undefined =>
  ROLES.find((role) => files[role] === uri);

/** With a split, the test rows stand in the training file. */
export const uriOf = (files: Files, role: FileRole): string => files[role] ?? files.train;

export const sameFiles = (a: Files, b: Files): boolean => ROLES.every((role) => a[role] === b[role]);

export function mapFiles(options: Options, change: (file: string) => string): Options {
  return { ...options, ...Object.fromEntries(filesOf(options).map(({ role, uri }) => [role, change(uri)])) };
}

export function formatOf(options: Options, role: FileRole): FormatOverrides {
  if (role === 'labels') return {};
  return role === 'test' && options.test !== undefined ? options.testFormat : options.trainFormat;
}

const segmentsOf = (uri: string): string[] =>
  uri
    .replace(/[?#].*/, '')
    .split('/')
    .map(decodeURIComponent);

export const fileNameOf = (uri: string): string => segmentsOf(uri).slice(-1)[0];

export function titleOf({ train, test, split }: Pick<Options, 'train' | 'test' | 'split'>): string {
  if (test === undefined) return `${fileNameOf(train)} (${split ?? 'no test rows'})`;
  // Files of one name are told apart by their folders.
  const depth = fileNameOf(train) === fileNameOf(test) && train !== test ? 2 : 1;
  return [train, test].map((uri) => segmentsOf(uri).slice(-depth).join('/')).join(' → ');
}
