import type { ClassesReport } from '../forecast/result';

/** Scores that all lie from 0 to 1 are read as probabilities, and so must their threshold be. */
export const hasProbabilities = (curves: ClassesReport['curves'] | undefined): boolean =>
  curves?.train.every(({ threshold }) => threshold >= 0 && threshold <= 1) ?? false;
