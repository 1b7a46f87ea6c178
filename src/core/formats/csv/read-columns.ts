import { allFinished, inlineExecutor } from '../../runtime/executor';
import { FINDINGS_PER_CODE } from '../../findings';
import { sharedUint8 } from '../../numeric/buffers';
import { ColumnBuilder, type ColumnCells } from '../column-builder';
import type { ColumnRequest } from '../readings';
import { readInto } from '../source';
import type { ReadContext, RowIndex } from '../table-source';
import type { Chunk, ChunkedFile } from './chunks';
import { parseChunkTask, type ParsedChunk } from './parse-chunk';

/** Below this a file is parsed before a thread could start. */
const THREADED_BYTES = 4 << 20;

/** Parses several chunks at a time, and hands them to `take` in the file's order. */
async function parseChunks(
  file: ChunkedFile,
  builders: ColumnBuilder[],
  { executor: pool, onShare }: ReadContext,
  take: (chunk: Chunk, parsed: ParsedChunk) => void,
): Promise<void> {
  const { source, chunks, layout } = file;
  const executor = source.size < THREADED_BYTES ? inlineExecutor : pool;
  const shape = { grammar: layout.grammar, width: layout.headings.length };
  const columns = builders.map((builder) => builder.job);
  const longest = chunks.reduce((most, chunk) => Math.max(most, chunk.length), 0);
  const waiting = new Map<number, ParsedChunk>();
  let [started, taken] = [0, 0];

  async function work(): Promise<void> {
    const buffer = sharedUint8(longest);
    while (started < chunks.length) {
      const at = started++;
      const chunk = chunks[at];
      const bytes = await readInto(source, buffer.subarray(0, chunk.length), chunk.offset);
      waiting.set(at, await executor.run(parseChunkTask, { bytes, chunk, columns, ...shape }));
      for (let next; (next = waiting.get(taken)); waiting.delete(taken++)) take(chunks[taken], next);
      onShare?.(chunk.length / source.size);
    }
  }
  const stopOthers = (error: unknown): never => {
    started = chunks.length;
    throw error;
  };
  const lanes = Math.min(chunks.length, 2 * executor.threads);
  await allFinished(Array.from({ length: lanes }, () => work().catch(stopOthers)));
}

function writeField(records: Int32Array, field: number, base: number, to: Uint32Array): void {
  for (let k = 0, at = field; at < records.length; at += 3) to[k++] = base + records[at];
}

/** Lists each record, counted from `first`, as whole or as ragged. */
function sortRecords(
  records: Int32Array,
  width: number,
  first: number,
  whole: Uint32Array,
  ragged: RowIndex['ragged'],
): void {
  for (let k = 0, at = 2, fileRow = first; at < records.length; at += 3, fileRow++) {
    if (records[at] === width) whole[k++] = fileRow;
    else if (ragged.length < FINDINGS_PER_CODE) ragged.push({ fileRow, cells: records[at] });
  }
}

/** One pass over a file, for these columns. `offsets` are where its data rows start. */
export async function readColumns(
  file: ChunkedFile,
  requests: ColumnRequest[],
  context: ReadContext,
): Promise<{ columns: ColumnCells[]; index: RowIndex; offsets: Uint32Array }> {
  const width = file.layout.headings.length;
  const capacity = file.chunks.reduce((total, chunk) => total + chunk.mostRows, 0);
  const mostRecords = file.chunks.reduce((total, chunk) => total + chunk.records, 1);
  const builders = requests.map((request) => new ColumnBuilder(request, capacity));
  const [lines, offsets, fileRow] = [mostRecords, mostRecords, capacity].map((size) => new Uint32Array(size));
  const ragged: RowIndex['ragged'] = [];
  let [rows, dataRows, repeatedHeaders] = [0, 0, 0];
  await parseChunks(file, builders, context, (chunk, parsed) => {
    const { records } = parsed;
    repeatedHeaders += parsed.repeatedHeaders;
    builders.forEach((builder, j) => builder.add(parsed.columns[j], parsed.rows, chunk.firstRow, rows));
    writeField(records, 0, chunk.offset, offsets.subarray(dataRows));
    writeField(records, 1, chunk.line, lines.subarray(dataRows));
    sortRecords(records, width, dataRows, fileRow.subarray(rows), ragged);
    rows += parsed.rows;
    dataRows += records.length / 3;
  });
  if (file.totals) {
    offsets[dataRows] = file.totals.offset;
    lines[dataRows++] = file.totals.line;
  }
  return {
    columns: builders.map((builder) => builder.finish(rows)),
    index: {
      lines: lines.subarray(0, dataRows),
      fileRow: fileRow.subarray(0, rows),
      ragged,
      repeatedHeaders,
    },
    offsets: offsets.subarray(0, dataRows),
  };
}
