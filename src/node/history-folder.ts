// A history on disk: history.json, and in tables/ the Parquet files that it names, each by its content's hash.
// One rename of history.json is the commit, so a kill or a full disk leaves the last whole state. A run works without
// the lock, and starts again if another has committed meanwhile.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetMetadata, parquetRead } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import {
  type Columns,
  emptyHistory,
  type History,
  HISTORY_VERSION,
  HistoryError,
  type HistoryStore,
  tablesOf,
} from '../core/monitor/history';
import { InputError } from '../core/runtime/errors';
import { errorCode, fileError } from './file-errors';
import { withFolderLock } from './folder-lock';

const [INDEX, TABLES, DRAFT] = ['history.json', 'tables', '.draft'];
const TABLE_NAME = /^[\da-f]{32}\.parquet$/;
const IGNORE_ALL = '# A covshift history holds figures about your rows.\n*\n';
/** What may stand in a folder that is to become a history. */
const HARMLESS = /^(tables|lost\+found|monitor\.(json|html)|history\.csv|\.(?!git$|gitignore$).*)$/;

/** Another run has committed since this one read the history. */
class Overtaken extends Error {}

function asHistoryError(error: unknown, verb: 'read' | 'write', path: string): unknown {
  const worded = fileError(error, verb, path);
  return worded instanceof InputError ? new HistoryError(worded.message) : worded;
}

function readIfThere(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw asHistoryError(error, 'read', path);
  }
}

const nameOf = (bytes: Uint8Array): string =>
  `${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.parquet`;

const damaged = (path: string): HistoryError =>
  new HistoryError(`${path} is damaged or missing; restore the history from a copy, or start another.`);

function parseHistory(bytes: Buffer, path: string): History {
  let found: Partial<Record<keyof History, unknown>> | null;
  try {
    found = JSON.parse(bytes.toString()) as typeof found;
  } catch {
    throw damaged(path);
  }
  if (typeof found?.version === 'number' && found.version > HISTORY_VERSION)
    throw new HistoryError(
      `${path} was written by a newer covshift (format ${found.version}); update covshift to open it.`,
    );
  if (
    found?.version !== HISTORY_VERSION ||
    ![found.periods, found.batches, found.labelFiles].every(Array.isArray)
  )
    throw damaged(path);
  return found as History;
}

/** Its .gitignore hides the whole folder, so that must hold nothing else. */
function refuseOthersFolder(folder: string): void {
  const isOurs = (name: string): boolean =>
    HARMLESS.test(name) ||
    name === INDEX ||
    (name === '.gitignore' && readIfThere(join(folder, name))?.toString() === IGNORE_ALL);
  const other = existsSync(folder) ? readdirSync(folder).find((name) => !isOurs(name)) : undefined;
  if (other !== undefined)
    throw new HistoryError(
      `${folder} holds other files, such as ${other}; give the history a folder of its own.`,
    );
}

function encode(columns: Columns): Uint8Array {
  const columnData = Object.entries(columns).map(([name, data]) => ({
    name,
    data,
    type: Array.isArray(data) ? ('STRING' as const) : ('DOUBLE' as const),
    nullable: false,
  }));
  return new Uint8Array(parquetWriteBuffer({ columnData, statistics: false, rowGroupSize: 1 << 20 }));
}

async function decode(bytes: Uint8Array, wanted?: string[]): Promise<Columns> {
  const file = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length) as ArrayBuffer;
  const metadata = parquetMetadata(file);
  const rows = Number(metadata.num_rows);
  const fields = metadata.schema.slice(1).filter(({ name }) => wanted?.includes(name) ?? true);
  const columns: Columns = Object.fromEntries(
    fields.map(({ name, type }) => [
      name,
      type === 'DOUBLE' ? new Float64Array(rows) : new Array<string>(rows),
    ]),
  );
  await parquetRead({
    file,
    metadata,
    columns: Object.keys(columns),
    onChunk({ columnName, columnData, rowStart }) {
      const cells: Record<number, unknown> = columns[columnName];
      for (let i = 0; i < columnData.length; i++) cells[rowStart + i] = columnData[i];
    },
  });
  return columns;
}

class FolderStore implements HistoryStore {
  readonly history: History;
  private readonly index: string;
  /** history.json, as this run last read or wrote it. */
  private committed: Buffer | null;
  private readonly added = new Map<string, Uint8Array>();

  constructor(private readonly folder: string) {
    this.index = join(folder, INDEX);
    this.committed = readIfThere(this.index);
    if (!this.committed) refuseOthersFolder(folder);
    this.history = this.committed ? parseHistory(this.committed, this.index) : emptyHistory();
  }

  private checkNotOvertaken(): void {
    const now = readIfThere(this.index);
    if (now && this.committed ? !now.equals(this.committed) : now !== this.committed) throw new Overtaken();
  }

  read(table: string, columns?: string[]): Promise<Columns> {
    const path = join(this.folder, TABLES, table);
    const bytes = this.added.get(table) ?? (TABLE_NAME.test(table) ? readIfThere(path) : null);
    if (bytes && nameOf(bytes) === table) return decode(bytes, columns);
    this.checkNotOvertaken();
    throw damaged(path);
  }

  add(columns: Columns): Promise<string> {
    const bytes = encode(columns);
    this.added.set(nameOf(bytes), bytes);
    return Promise.resolve(nameOf(bytes));
  }

  /** Under the lock, so one name for the draft is enough, and the next write clears what a killed run left. */
  private put(path: string, bytes: Uint8Array | string): void {
    const draft = join(this.folder, DRAFT);
    try {
      writeFileSync(draft, bytes, { flush: true });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  async commit(): Promise<void> {
    const bytes = Buffer.from(JSON.stringify(this.history));
    if (this.committed?.equals(bytes)) return;
    const [tables, named] = [join(this.folder, TABLES), tablesOf(this.history)];
    try {
      mkdirSync(tables, { recursive: true });
      await withFolderLock(this.folder, () => {
        this.checkNotOvertaken();
        if (!this.committed) this.put(join(this.folder, '.gitignore'), IGNORE_ALL);
        for (const [name, table] of this.added) if (named.has(name)) this.put(join(tables, name), table);
        this.put(this.index, bytes);
        for (const name of readdirSync(tables))
          if (TABLE_NAME.test(name) && !named.has(name)) rmSync(join(tables, name), { force: true });
      });
    } catch (error) {
      throw asHistoryError(error, 'write', this.folder);
    }
    this.committed = bytes;
    this.added.clear();
  }
}

/** Runs `work` on the history in `folder`, and again from its latest state whenever another run gets in first. */
export async function withHistory<T>(folder: string, work: (store: HistoryStore) => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work(new FolderStore(folder));
    } catch (error) {
      if (!(error instanceof Overtaken)) throw fileError(error, 'read', folder);
    }
  }
}
