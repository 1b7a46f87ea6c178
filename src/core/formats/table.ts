import { InputError } from '../runtime/errors';
import { hint } from '../findings';
import { plural } from '../format';
import type { FormatOverrides } from '../options';
import { isListed } from './cell-meanings';
import type { ColumnCells, LevelCells } from './column-builder';
import { holdsValues, kindOfLevels, readableCount } from './column-types';
import { guessColumns, type ColumnGuess } from './conventions';
import { blankListedValues, spellingsFor } from './missing-spellings';
import { uniqueNames } from './names';
import { openTable } from './open';
import { otherWay, type ColumnRequest, type Reading } from './readings';
import type { SamplePlan } from './reservoir';
import type { Source } from './source';
import type { CellType, OpenSettings, ReadContext, RowIndex, TableHead, TableSource } from './table-source';
import { countOf } from './tally';

export interface TableSettings extends Omit<OpenSettings, 'format' | 'checkpoint'> {
  missing?: string[];
  sample?: SamplePlan;
}

const keyOf = ({ index, reading }: ColumnRequest): string => `${index} ${Object.values(reading).join()}`;

/** One table's columns. Each is parsed once for each way in which it is asked for, and then kept. */
export class Table {
  /** What this table alone says of each column; null where every cell is missing. */
  types: (CellType | null)[] = [];
  index!: RowIndex;
  readonly guesses: ColumnGuess[];
  private readonly spellings: string[][];
  private readonly parsed = new Map<string, ColumnCells>();

  private constructor(
    readonly source: TableSource,
    readonly format: FormatOverrides,
    missing: string[],
  ) {
    const { head } = source;
    this.spellings = uniqueNames(head.headings).map((name) => spellingsFor(name, missing));
    const samples = head.samples.map((cells, j) =>
      cells.filter((cell) => !isListed(cell, this.spellings[j])),
    );
    this.guesses = guessColumns({ ...head, samples }, format);
  }

  static async read(
    source: Source,
    format: FormatOverrides,
    context: ReadContext & TableSettings,
  ): Promise<Table> {
    const { executor, missing = [], sample } = context;
    const settings = { ...context, format, checkpoint: executor.throwIfCancelled };
    const table = new Table(await openTable(source, settings, sample), format, missing);
    const types = table.guesses.map(({ type }) => type);
    await table.columns(
      types.map((type, index) => ({ index, reading: readingFor(table.guesses[index], type) })),
      context,
    );
    checkHasRows(table);
    await table.settleTypes(types, { executor });
    return table;
  }

  get name(): string {
    return this.source.name;
  }

  get head(): TableHead {
    return this.source.head;
  }

  get rows(): number {
    return this.index.fileRow.length;
  }

  /** These columns as these types, each with the decimal mark or date order that reads more of its cells. */
  async columnsAs(wanted: { index: number; type: CellType }[], context: ReadContext): Promise<ColumnCells[]> {
    const requests = wanted.map(({ index, type }) => ({
      index,
      reading: readingFor(this.guesses[index], type),
    }));
    const guessed = await this.columns(requests, context);
    const retries = requests.map(({ index, reading }, j) => {
      const isGiven = (reading.type === 'number' ? this.format.decimal : this.format.dateOrder) !== undefined;
      const isDoubted = 'way' in reading && !isGiven && countOf(guessed[j].tally, 'otherWay') > 0;
      return { index, reading: isDoubted ? otherWay(reading) : reading };
    });
    const retried = await this.columns(retries, context);
    const unreadable = (cells: ColumnCells): number => countOf(cells.tally, 'unreadable');
    return guessed.map((cells, j) => (unreadable(retried[j]) < unreadable(cells) ? retried[j] : cells));
  }

  /** These columns read in exactly these ways, with one pass over the table for all that are new. */
  async columns(requests: ColumnRequest[], context: ReadContext): Promise<ColumnCells[]> {
    const unread = requests
      .filter((request) => !this.parsed.has(keyOf(request)))
      .map((request) => ({ ...request, missing: this.spellings[request.index] }));
    if (unread.length > 0) {
      const { columns, index } = await this.source.read(unread, context);
      if (this.parsed.size === 0) this.index = index;
      unread.forEach((request, j) => {
        blankListedValues(columns[j], request.missing);
        this.parsed.set(keyOf(request), columns[j]);
      });
    }
    return requests.map((request) => this.parsed.get(keyOf(request)) as ColumnCells);
  }

  /** A column as written, for each data row; empty for a ragged one. */
  async verbatim(index: number, context: ReadContext): Promise<string[]> {
    const { columns } = await this.source.read([{ index, reading: { type: 'verbatim' } }], context);
    const { levels, codes } = columns[0] as LevelCells;
    const texts = new Array<string>(this.index.lines.length).fill('');
    this.index.fileRow.forEach((fileRow, row) => (texts[fileRow] = levels?.[codes[row]] ?? ''));
    return texts;
  }

  /** The head only suggests a type. A column moves on to another until all its rows bear one out. */
  private async settleTypes(types: CellType[], context: ReadContext): Promise<void> {
    const refuted = types.map(() => new Set<CellType>());
    for (;;) {
      const columns = await this.columnsAs(
        types.map((type, index) => ({ index, type })),
        context,
      );
      const next = columns.map((cells, j): CellType => {
        if ('values' in cells ? holdsValues(cells) : this.guesses[j].isFinal) return types[j];
        refuted[j].add(types[j]);
        const kind = 'values' in cells ? 'word' : kindOfLevels(cells);
        return (kind === 'number' || kind === 'date') && !refuted[j].has(kind) ? kind : 'category';
      });
      if (next.every((type, j) => type === types[j])) {
        this.types = columns.map((cells, j) => (isEmpty(cells) ? null : types[j]));
        return;
      }
      types = next;
    }
  }
}

const isEmpty = (cells: ColumnCells): boolean => 'values' in cells && readableCount(cells) === 0;

function readingFor(guess: ColumnGuess, type: CellType): Reading {
  return type === 'category' ? { type } : guess[type].reading;
}

function checkHasRows({ name: file, head, index: { fileRow, lines, ragged } }: Table): void {
  if (fileRow.length > 0) return;
  if (lines.length === 0) throw new InputError(`${file} has a header but no rows.`, { file });
  throw new InputError(
    `No row of ${file} has the header's ${plural(head.headings.length, 'cell')}: line ${lines[0]} has ${ragged[0].cells}; set the separator or the header's line if either was guessed wrong.`,
    { file, line: lines[0], hints: [hint('separator'), hint('header')] },
  );
}
