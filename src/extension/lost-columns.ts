// A column that was ignored, put back or given a type may be dropped from the files, and may come back.
import type { Options } from '../core/options';
import { findColumn } from './choose/column-choices';
import { readHeads } from './choose/setup';

/** The options without those choices, which then have nothing to do. Files that cannot be read change nothing. */
export async function withoutIdleChoices(options: Options): Promise<Options> {
  const { ignore, include, types } = options;
  if (ignore.length + include.length + types.length === 0) return options;
  const heads = await readHeads(options).catch(() => null);
  if (!heads) return options;
  const has = (name: string): boolean =>
    Boolean(findColumn([...heads.train, ...heads.test, ...heads.labels], name));
  return {
    ...options,
    ignore: ignore.filter(has),
    include: include.filter(has),
    types: types.filter(({ column }) => has(column)),
  };
}
