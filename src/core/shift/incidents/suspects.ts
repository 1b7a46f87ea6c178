// What the search for one fault has before it.
import type { Testimony } from './witnesses';
import type { InputFault } from './faults';
import type { InputProfile, Sample } from './profile';

export interface Suspect {
  place: number;
  train: InputProfile;
  test: Sample;
  /** Between the two samples, and what chance would give. */
  distance: number;
  chance: number;
}

/** The rest of the table, with the other suspects' plain faults undone. */
export interface Surroundings {
  /** The largest distance among the other inputs. */
  background: number;
  /** No other input has moved. */
  isCalm: boolean;
  /** Fits a model when first asked. */
  testimony: () => Testimony;
}

/** A fault that would explain a column's own distribution, before the other inputs are heard. */
export interface Proposal {
  /** No real change is likely to leave such values: the test cells with the fault undone. Else null. */
  plainRepair: Float64Array | null;
  judge: (surroundings: Surroundings) => InputFault | null;
}

/** The other inputs side with a fault below the first share of a real change's move, and with the change past the second. */
const [FOLLOWED_LITTLE, FOLLOWED_MUCH] = [0.3, 0.5];

export const contradicts = ({ canTell, followed }: Testimony): boolean =>
  canTell && followed < FOLLOWED_LITTLE;

export const bearsOut = ({ canTell, followed }: Testimony): boolean => canTell && followed > FOLLOWED_MUCH;
