// Ties the stored labels to the test rows as they are now. It knows nothing of VS Code.
import type { EnteredLabel, Options } from '../core/options';
import { hasSameValues, isForTarget, latestLabels, testRowsKey } from '../core/table/labels/entered';
import type { LabelAction } from '../protocol';
import { uriOf } from './file-roles';
import { contentFingerprint, fileOfKey, type LabelStore } from './label-store';

interface Files {
  /** Of a file's content. */
  digestOf: (file: string) => Promise<string>;
  exists: (file: string) => Promise<boolean>;
}

/** Asks a finished run for each label's row. */
export type Pin = (labels: EnteredLabel[]) => Promise<(EnteredLabel | null)[]>;

export interface SortedLabels {
  inUse: EnteredLabel[];
  setAside: EnteredLabel[];
}

/** The labels as one run takes them. */
export interface LabelsOfRun {
  labels: EnteredLabel[];
  /** Stores what the run found, if `isValid` says that it read the files as they were when it began. */
  settle(pin: Pin, isValid: () => Promise<boolean>): Promise<SortedLabels>;
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Labels {
  constructor(
    readonly store: LabelStore,
    private readonly files: Files,
  ) {}

  /** Every label of these test rows, in use or not. */
  stored(options: Options): EnteredLabel[] {
    return this.store.labels(testRowsKey(options)).filter(({ label }) => label !== '');
  }

  async forRun(options: Options): Promise<LabelsOfRun> {
    const rows = testRowsKey(options);
    const stored = this.store.labels(rows);
    const awaitRow = stored.some(({ fingerprint }) => fingerprint?.startsWith(contentFingerprint('')));
    const current = awaitRow ? await this.contentOf(options) : null;
    const labels = stored.map(({ fingerprint, ...numbered }) => {
      const rest =
        current && fingerprint?.startsWith(current) ? fingerprint.slice(current.length) : fingerprint;
      return rest ? { ...numbered, fingerprint: rest } : numbered;
    });
    const settle: LabelsOfRun['settle'] = async (pin, isValid) => {
      const pinned = labels.length > 0 ? await pin(labels) : [];
      const inUse = latestLabels(pinned);
      const setAside = stored.filter(({ label }, i) => !pinned[i] && label !== '');
      if (labels.length > 0 && (await isValid()))
        this.store.change(rows, (now) => (same(now, stored) ? [...setAside, ...inUse] : now));
      return { inUse, setAside };
    };
    return { labels, settle };
  }

  /** Each label replaces any that its row has, and an empty one takes it away. */
  async enter(options: Options, target: string, entered: EnteredLabel[]): Promise<void> {
    const fingerprint = await this.contentOf(options);
    this.store.change(testRowsKey(options), (labels) => [
      ...labels,
      ...entered.map((label) => ({ target, fingerprint, ...label })),
    ]);
  }

  /** Takes in the labels of a saved analysis. */
  async adopt(options: Options): Promise<void> {
    if (options.enteredLabels.length === 0) return;
    const digest = await this.files.digestOf(uriOf(options, 'test'));
    this.store.adopt(testRowsKey(options), options.enteredLabels, digest);
  }

  /** For a file that was renamed. */
  move(from: Options, to: Options): void {
    const [old, moved] = [testRowsKey(from), this.store.labels(testRowsKey(from))];
    if (old === testRowsKey(to) || moved.length === 0) return;
    this.store.adopt(testRowsKey(to), moved, '');
    this.store.change(old, () => []);
  }

  /** For test rows that never had labels: takes those of a file that is gone, if most of their rows are here. */
  async recoverMoved(options: Options, pin: Pin): Promise<boolean> {
    if (this.store.has(testRowsKey(options))) return false;
    for (const { rows, labels } of this.store.all()) {
      if (labels.length === 0 || (await this.files.exists(fileOfKey(rows)))) continue;
      // A key alone is no proof here, since unrelated files may share their ids.
      const found = (await pin(labels)).filter((label, i) => label && hasSameValues(label, labels[i]));
      if (found.length <= labels.length / 2) continue;
      this.store.adopt(testRowsKey(options), labels, '');
      return true;
    }
    return false;
  }

  /** `apply` puts the labels that were set aside on the rows with their old numbers, unless those have one. */
  async act(
    options: Options,
    target: string | null,
    action: LabelAction,
    shown: SortedLabels,
  ): Promise<void> {
    const isSetAside = (label: EnteredLabel): boolean => shown.setAside.some((other) => same(other, label));
    const isFree = ({ row }: EnteredLabel): boolean => !shown.inUse.some((other) => other.row === row);
    const fingerprint = await this.contentOf(options);
    this.store.change(testRowsKey(options), (labels) =>
      action === 'discard'
        ? labels.filter((label) => !isSetAside(label))
        : labels.map((label) =>
            isSetAside(label) && isFree(label) && isForTarget(label, target)
              ? { ...label, fingerprint }
              : label,
          ),
    );
  }

  private async contentOf(options: Options): Promise<string> {
    return contentFingerprint(await this.files.digestOf(uriOf(options, 'test')));
  }
}
