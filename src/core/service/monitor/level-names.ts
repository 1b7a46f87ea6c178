import { uniqueNames } from '../../formats/names';
import { Table } from '../../formats/table';
import { hashOf } from '../../monitor/hash';
import type { LevelNamer } from '../../monitor/seen-rise';
import { sheetOf } from '../../options';
import type { Session } from './session';

/** Looks a level up in the reference, which is read for this only once an alert needs it. */
export function levelNamer({ feed, options, context: { executor } }: Session): LevelNamer {
  const settings = { executor, sheet: sheetOf(options, 'train'), cellLimit: feed.cellLimit };
  let reading: Promise<Table> | undefined;
  return async (column, hash) => {
    const table = await (reading ??= feed.reference
      .open()
      .then((source) => Table.read(source, options.trainFormat, settings)));
    const index = uniqueNames(table.head.headings).indexOf(column);
    const cells = index < 0 ? [] : await table.verbatim(index, settings);
    return [...new Set(cells)].map((cell) => cell.trim()).find((level) => hashOf(level) === hash) ?? null;
  };
}
