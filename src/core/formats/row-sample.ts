import { checkRows, checkWidth } from './limits';
import type { Drawn, Reservoir } from './reservoir';
import { textOf, type Cell, type RowBlock, type RowSource } from './row-source';
import { flatColumns, rowTable } from './row-table';
import type { OpenSettings, TableSource } from './table-source';

async function drawBlock(
  source: RowSource,
  block: RowBlock,
  reservoir: Reservoir,
  start: number,
): Promise<void> {
  const isLabelled = new Uint8Array(block.rows);
  for (const test of reservoir.cellTests(source.columns.map(({ name }) => name))) {
    const [cells, { type }] = [await block.column(test.index), source.columns[test.index]];
    for (let row = 0; row < block.rows; row++)
      if (test.isLabelled(textOf(cells[row], type))) isLabelled[row] = 1;
  }
  const taken = new Map<number, Cell[]>();
  for (let row = 0; row < block.rows; row++) {
    const drawn = reservoir.offer(isLabelled[row] === 1);
    if (!drawn) continue;
    drawn.line = block.lines?.[row] ?? drawn.row - start + 1;
    taken.set(row, (drawn.content = new Array<Cell>(source.columns.length)));
  }
  for (const j of taken.size > 0 ? flatColumns(source) : []) {
    const cells = await block.column(j);
    for (const [row, content] of taken) content[j] = cells[row];
  }
}

/** Offers every row to the sample, and gives a maker of the table of those that stay in it. */
export async function drawRows(
  source: RowSource,
  settings: OpenSettings,
  reservoir: Reservoir,
): Promise<() => Promise<TableSource>> {
  const start = reservoir.seen;
  for await (const block of source.scan()) {
    settings.checkpoint?.();
    checkWidth(source.name, source.columns.length);
    const held = Math.min(reservoir.plan.rows, reservoir.seen + block.rows);
    checkRows(source.name, held, source.columns.length, settings.cellLimit);
    await drawBlock(source, block, reservoir, start);
  }
  const end = reservoir.seen;
  return () => {
    const kept: Drawn<Cell[]>[] = reservoir.between(start, end);
    const block: RowBlock = {
      rows: kept.length,
      lines: kept.map(({ line }) => line),
      column: (j) => kept.map(({ content }) => content[j]),
    };
    return rowTable({ ...source, rows: kept.length, totalsLine: undefined, scan: () => [block] }, settings);
  };
}
