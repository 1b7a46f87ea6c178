// The tables that a monitor is given. The shell lists them, and only those that are new or changed are read.
import type { Source } from '../formats/source';
import type { Fingerprint } from './history';
import type { BatchReport } from './report';

export interface FedTable extends Pick<BatchReport, 'name' | 'file' | 'cut'> {
  /** The same for as long as the content is; null where only the content can tell. */
  stamp: string | null;
  /** Given where it was cut from a larger table. */
  rows?: number;
  digest: () => Promise<string>;
  open: () => Promise<Source>;
}

export interface Feed {
  reference: FedTable;
  /** The reference's target, where it has a file of its own. */
  referenceLabels: FedTable | null;
  /** Oldest first. */
  batches: FedTable[];
  labels: FedTable[];
  cellLimit?: number;
}

export async function fingerprintOf(
  { stamp, digest }: Pick<FedTable, 'stamp' | 'digest'>,
  known: Fingerprint | undefined,
): Promise<Fingerprint> {
  return { stamp, digest: stamp !== null && stamp === known?.stamp ? known.digest : await digest() };
}
