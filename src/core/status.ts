/** Why a part of the report has, or lacks, its numbers. `reason` is a sentence, given unless all is well. */
export interface Status {
  status: 'ok' | 'unbounded' | 'unavailable' | 'failed';
  reason?: string;
}
