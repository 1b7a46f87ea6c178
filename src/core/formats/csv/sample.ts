import { checkRows } from '../limits';
import type { Reservoir } from '../reservoir';
import { bytesSource, joinBytes, readBytes, type ByteSource } from '../source';
import { forwardStore } from '../streamed-source';
import type { OpenSettings, TableSource } from '../table-source';
import { chunkText } from './chunks';
import { fromUtf8 } from './decode';
import { withoutFooter } from './footer';
import { CELL_MODES, readCells } from './kernel';
import type { Layout } from './layout';
import { unquote } from './records';
import { inSettledForm, recordRuns, type RecordRun } from './scan';
import { csvTable } from './table';
import { openText } from './text';

function offerRun({ bytes, records: most, line }: RecordRun, layout: Layout, reservoir: Reservoir): void {
  const width = layout.headings.length;
  const tests = reservoir.cellTests(layout.headings);
  const modes = new Uint8Array(width).fill(CELL_MODES.skip);
  for (const { index } of tests) modes[index] = CELL_MODES.text;
  const cells = readCells(
    bytes,
    layout.grammar,
    modes,
    most,
    Math.min(most, Math.ceil((bytes.length + 1) / width)),
  );
  const texts = fromUtf8(cells.texts).split('\0');
  const columns = tests.map(({ index }) => cells.column(index).textIndices);
  const { records } = cells;
  for (let i = 0, row = 0; i < records.length; i += 3) {
    const isWhole = records[i + 2] === width;
    const drawn = reservoir.offer(
      isWhole && tests.some(({ isLabelled }, k) => isLabelled(unquote(texts[columns[k][row]]).text)),
    );
    if (isWhole) row++;
    if (!drawn) continue;
    drawn.line = line + records[i + 1];
    drawn.content = fromUtf8(bytes.subarray(records[i], records.at(i + 3)));
  }
}

/** Offers every record to the sample, and gives a maker of the table of those that stay in it. */
export async function drawCsv(
  open: () => ByteSource,
  settings: OpenSettings,
  reservoir: Reservoir,
): Promise<() => Promise<TableSource>> {
  const first = reservoir.seen;
  const rewind = reservoir.mark();
  const { text, header } = await inSettledForm(async (form) => {
    if (form) rewind();
    const text = await openText(open(), settings, forwardStore(), form);
    const header = await readBytes(text.source, 0, text.start);
    for await (const run of recordRuns(text, settings)) {
      offerRun(run, text.layout, reservoir);
      const held = Math.min(reservoir.plan.rows, reservoir.seen);
      checkRows(text.source.name, held, text.layout.headings.length, settings.cellLimit);
    }
    // The source goes no further, so that what it holds is freed.
    return { text: { ...text, source: bytesSource(text.source.name, header, text.source.version) }, header };
  });
  const end = reservoir.seen;
  return async () => {
    const kept = reservoir.between<string>(first, end);
    const bytes = joinBytes([header, ...kept.map(({ content }) => new TextEncoder().encode(content))]);
    const source = bytesSource(text.source.name, bytes, text.source.version);
    const layout = { ...text.layout, form: { isFinal: true } };
    const file = await chunkText({ ...text, source, layout, facts: {} }, settings);
    const cut = await withoutFooter({ ...file, facts: text.facts });
    const lines = Uint32Array.from(kept, ({ line }) => line);
    return csvTable({ ...cut, facts: { ...cut.facts, footerLine: undefined } }, lines);
  };
}
