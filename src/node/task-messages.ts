// What the pool and its threads say to each other.
import { type ErrorDetails, InputError, messageOf } from '../core/runtime/errors';

export interface TaskRequest {
  id: number;
  name: string;
  input: unknown;
  claim: Claim;
}

/** A structured clone drops an error's class and fields, so they travel beside it. */
interface Failure {
  message: string;
  stack?: string;
  /** Given for an InputError. */
  details?: ErrorDetails;
}

export type TaskReply = { id: number; output: unknown } | { id: number; failure: Failure };

/** A shared flag that one thread alone can take, so that a task offered to two runs once. */
export type Claim = Int32Array;

export const newClaim = (): Claim => new Int32Array(new SharedArrayBuffer(4));
export const takeClaim = (claim: Claim): boolean => Atomics.exchange(claim, 0, 1) === 0;
export const isClaimed = (claim: Claim): boolean => Atomics.load(claim, 0) === 1;

export function packFailure(error: unknown): Failure {
  return {
    message: messageOf(error),
    stack: error instanceof Error ? error.stack : undefined,
    details: error instanceof InputError ? error.details : undefined,
  };
}

export function unpackFailure({ message, stack, details }: Failure): Error {
  return Object.assign(details ? new InputError(message, details) : new Error(message), { stack });
}
