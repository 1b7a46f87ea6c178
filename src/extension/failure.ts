import { InputError, messageOf } from '../core/runtime/errors';
import type { Failure } from '../protocol';

const OUT_OF_MEMORY = /out of memory|allocation failed|could not allocate/i;

/** Small enough for any machine at a few hundred columns, and ample for the estimates. */
const SAMPLE = { title: 'Read a sample of 100,000 rows', options: { sample: 100_000 } };

/** Any error as one sentence for the user; its stack belongs in the log. */
export function failureOf(error: unknown): Failure {
  if (error instanceof InputError) return { message: error.message, ...error.details };
  const [cause] = messageOf(error).split('\n');
  if (OUT_OF_MEMORY.test(cause)) {
    return {
      message: 'The analysis ran out of memory; leave out some columns, or read a sample of the rows.',
      fix: SAMPLE,
    };
  }
  return {
    message: `Covariate Shift failed unexpectedly (${cause.replace(/\.$/, '')}); its log has the details.`,
  };
}
