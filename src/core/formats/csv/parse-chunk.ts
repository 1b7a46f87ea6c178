import { defineTask } from '../../runtime/executor';
import { meaningOf, type ColumnJob, type Meaning, type ParsedColumn } from '../cell-meanings';
import type { Reading } from '../readings';
import { noteCell, type Tally } from '../tally';
import type { Chunk } from './chunks';
import { fromUtf8 } from './decode';
import { CELL_MODES, readCells, type Grammar } from './kernel';
import { unquote } from './records';

interface ChunkJob {
  bytes: Uint8Array;
  chunk: Chunk;
  grammar: Grammar;
  width: number;
  columns: ColumnJob[];
}

export interface ParsedChunk {
  /** Offset, line and count of cells for each record that is not blank, relative to the chunk. */
  records: Int32Array;
  /** How many of them have the right count of cells. */
  rows: number;
  repeatedHeaders: number;
  /** Null for a column of plain numbers. */
  columns: (ParsedColumn | null)[];
}

function modeOf(reading: Reading): number {
  if (reading.type === 'number') return CELL_MODES[reading.way];
  return reading.type === 'date' ? CELL_MODES.date : CELL_MODES.text;
}

// Each loop over the rows is a function of its own, which V8 compiles early and once.

/** A column's texts in the order of their first use. Its indices become places in that list. `known` starts as 0. */
function listTexts(values: Float64Array, indices: Int32Array, known: Int32Array): number[] {
  const distinct: number[] = [];
  for (let row = 0; row < values.length; row++)
    if (Number.isNaN(values[row])) indices[row] = (known[indices[row]] ||= distinct.push(indices[row])) - 1;
  return distinct;
}

function noteCells(values: Float64Array, places: Int32Array, meanings: Meaning[], tally: Tally): void {
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row])) continue;
    const { text, traits } = meanings[places[row]];
    for (let k = 0; k < traits.length; k++) noteCell(tally, traits[k], row, text);
  }
}

function writeMeanings(
  values: Float64Array,
  places: Int32Array,
  meant: Float64Array,
  target: ColumnJob['target'],
): void {
  for (let row = 0; row < values.length; row++)
    if (Number.isNaN(values[row])) target[row] = meant[places[row]];
}

function countRows(records: Int32Array, width: number): number {
  let rows = 0;
  for (let i = 2; i < records.length; i += 3) if (records[i] === width) rows++;
  return rows;
}

/** The kernel reads plain numbers and ISO dates; each other text is interpreted here, once however often it occurs. */
function parseChunk({ bytes, chunk, grammar, width, columns }: ChunkJob): ParsedChunk {
  const modes = new Uint8Array(width).fill(CELL_MODES.skip);
  for (const { index, reading } of columns) modes[index] = modeOf(reading);
  const cells = readCells(bytes, grammar, modes, chunk.records, chunk.mostRows);
  const rows = countRows(cells.records, width);
  const texts = fromUtf8(cells.texts).split('\0');
  const known = new Int32Array(texts.length);

  const parseColumn = (job: ColumnJob): ParsedColumn | null => {
    const { values, textIndices, hasText } = cells.column(job.index);
    const own = values.subarray(0, rows);
    const target = job.target.subarray(chunk.firstRow, chunk.firstRow + rows);
    // A category has no plain numbers.
    if (target instanceof Float64Array) target.set(own);
    if (!hasText) return null;
    const parsed: ParsedColumn = { tally: {}, levels: [] };
    const meanings = listTexts(own, textIndices, known).map((at) => {
      known[at] = 0;
      const { text, stray } = unquote(texts[at]);
      const meaning = meaningOf(text, job, parsed.levels);
      if (stray) meaning.traits.push('strayQuote');
      return meaning;
    });
    if (meanings.some(({ traits }) => traits.length > 0)) noteCells(own, textIndices, meanings, parsed.tally);
    writeMeanings(own, textIndices, new Float64Array(meanings.map(({ value }) => value)), target);
    return parsed;
  };
  return {
    records: cells.records.slice(),
    rows,
    repeatedHeaders: cells.repeatedHeaders,
    columns: columns.map(parseColumn),
  };
}

export const parseChunkTask = defineTask('parse-chunk', parseChunk);
