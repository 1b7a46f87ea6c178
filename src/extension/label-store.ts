// Labels typed into the panel, in one file for each set of test rows. A workspace's own storage would not do:
// VS Code clears that of a window with no folder, and loses that of a folder that is moved.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { EnteredLabel } from '../core/options';
import { InputError } from '../core/runtime/errors';
import { IN_NUMBER_ORDER, readFingerprint } from '../core/table/labels/entered';
import type { Store } from './memory';

export interface LabelSet {
  /** From `testRowsKey`. */
  rows: string;
  /** Oldest first. */
  labels: EnteredLabel[];
  /** Those that came with only a row's number, as `row:label`. The number is stale once the rows have moved. */
  numbered: string[];
}

export const fileOfKey = (rows: string): string => (JSON.parse(rows) as string[])[0];

/** Stands in until a run has found the row's own fingerprint: the row's number holds for this content alone. */
export const contentFingerprint = (digest: string): string => `file:${digest}`;

const numberedName = ({ row, label }: EnteredLabel): string => `${row}:${label}`;

/** Every call reads or writes the file at once, since other windows share it. */
export class LabelStore {
  constructor(private readonly folder: string) {}

  has(rows: string): boolean {
    return existsSync(this.pathOf(rows));
  }

  labels(rows: string): EnteredLabel[] {
    return this.read(rows).labels;
  }

  /** Newest first. */
  all(): LabelSet[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => name.endsWith('.json'))
      .map((name) => join(this.folder, name))
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
      .flatMap((path) => parseSet(path) ?? []);
  }

  change(rows: string, change: (labels: EnteredLabel[]) => EnteredLabel[]): void {
    const set = this.read(rows);
    const labels = change(set.labels);
    if (JSON.stringify(labels) !== JSON.stringify(set.labels))
      this.write({ rows, labels, numbered: labels.length > 0 ? set.numbered : [] });
  }

  /** Takes in labels from elsewhere. Those here are the newer, so they come last and win. */
  adopt(rows: string, labels: EnteredLabel[], digest: string): void {
    const set = this.read(rows);
    const unmatched = set.labels.map(identityOf);
    const isNew = (label: EnteredLabel): boolean => {
      if (label.fingerprint === undefined) return !set.numbered.includes(numberedName(label));
      const at = unmatched.indexOf(identityOf(label));
      if (at >= 0) unmatched.splice(at, 1);
      return at < 0;
    };
    const added = labels.filter(isNew);
    const numbered = added.filter(({ fingerprint }) => fingerprint === undefined).map(numberedName);
    const marked = added.map((label) => ({
      ...label,
      fingerprint: label.fingerprint ?? contentFingerprint(digest),
    }));
    this.write({ rows, labels: [...marked, ...set.labels], numbered: [...set.numbered, ...numbered] });
  }

  /** Moves in what version 0.2 kept in the workspace: sets of numbered labels, newest first. */
  async takeOver(workspace: Store): Promise<void> {
    type OldSet = Omit<LabelSet, 'numbered'> & { digest: string; target: string };
    for (const { rows, digest, target, labels } of workspace.get<OldSet[]>('enteredLabels', [])) {
      const set = this.read(rows);
      const more = {
        fingerprint: contentFingerprint(digest) + IN_NUMBER_ORDER,
        ...(target !== '' && { target }),
      };
      this.write({
        rows,
        labels: [...labels.map((label) => ({ ...label, ...more })), ...set.labels],
        numbered: [...set.numbered, ...labels.map(numberedName)],
      });
    }
    await workspace.update('enteredLabels', undefined);
  }

  forget(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private pathOf(rows: string): string {
    return join(this.folder, `${createHash('sha256').update(rows).digest('hex').slice(0, 32)}.json`);
  }

  private read(rows: string): LabelSet {
    const set = this.has(rows) ? parseSet(this.pathOf(rows)) : { rows, labels: [], numbered: [] };
    if (set) return set;
    throw new InputError(`The labels kept in ${this.pathOf(rows)} cannot be read; mend or delete that file.`);
  }

  private write(set: LabelSet): void {
    const path = this.pathOf(set.rows);
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(set), { flush: true });
    renameSync(`${path}.${process.pid}`, path);
  }
}

/** The same for one label before and after its file is sorted. */
function identityOf({ row, label, target, fingerprint }: EnteredLabel): string {
  return JSON.stringify([label, target, readFingerprint(fingerprint).cells || [fingerprint, row]]);
}

function parseSet(path: string): LabelSet | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as LabelSet;
  } catch {
    return undefined;
  }
}
