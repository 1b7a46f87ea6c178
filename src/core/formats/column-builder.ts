import { sharedFloat64, sharedInt32 } from '../numeric/buffers';
import type { ColumnJob, ParsedColumn } from './cell-meanings';
import { LIMITS } from './limits';
import type { ColumnRequest, ValueReading } from './readings';
import { addTally, type Tally } from './tally';

export interface ValueCells {
  reading: ValueReading;
  values: Float64Array;
  tally: Tally;
  /** Something outside the file settles the reading. */
  isVouched?: boolean;
}

export interface LevelCells {
  /** As written, in order of first appearance. Null when there are too many: codes are then 0 or -1. */
  levels: string[] | null;
  codes: Int32Array;
  tally: Tally;
}

export type ColumnCells = ValueCells | LevelCells;

/** Writes each code's new one to `to`. A gap stays one. */
export function translateCodes(codes: Int32Array, newCodes: number[], to = codes): Int32Array {
  return writeCodes(codes, new Int32Array([-1].concat(newCodes)), to);
}

function writeCodes(codes: Int32Array, table: Int32Array, to: Int32Array): Int32Array {
  for (let i = 0; i < codes.length; i++) to[i] = table[codes[i] + 1];
  return to;
}

/** Joins the chunks of one column in place, closing the gaps that blank and ragged records leave. */
export class ColumnBuilder {
  readonly job: ColumnJob;
  private readonly tally: Tally = {};
  private readonly levels: string[] = [];
  private readonly codeOf = new Map<string, number>();

  constructor(request: ColumnRequest, capacity: number) {
    this.job = {
      ...request,
      target: 'way' in request.reading ? sharedFloat64(capacity) : sharedInt32(capacity),
    };
  }

  /** Takes the next chunk's `rows`, which were written at `from` and belong at `to`. */
  add(parsed: ParsedColumn | null, rows: number, from: number, to: number): void {
    const { target } = this.job;
    if (from !== to) target.copyWithin(to, from, from + rows);
    if (!parsed) return;
    addTally(this.tally, parsed.tally, to);
    if (target instanceof Float64Array || this.job.presenceOnly) return;
    translateCodes(
      target.subarray(to, to + rows),
      parsed.levels.map((level) => this.code(level)),
    );
    if (this.codeOf.size > LIMITS.levels) this.job.presenceOnly = true;
  }

  finish(rows: number): ColumnCells {
    const { tally, job } = this;
    const { reading, target } = job;
    if ('way' in reading) return { reading, values: target.subarray(0, rows) as Float64Array, tally };
    const codes = target.subarray(0, rows) as Int32Array;
    if (!job.presenceOnly) return { levels: this.levels, codes, tally };
    for (let row = 0; row < rows; row++) codes[row] = Math.min(0, codes[row]);
    return { levels: null, codes, tally };
  }

  private code(level: string): number {
    if (this.job.reading.type === 'verbatim') return this.levels.push(level) - 1;
    let code = this.codeOf.get(level);
    if (code === undefined) this.codeOf.set(level, (code = this.levels.push(level) - 1));
    return code;
  }
}
