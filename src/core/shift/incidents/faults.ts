// The simple upstream faults that can explain an input's test values.

/** A change of unit: the written value is `factor` times the true one, plus `offset`. */
export interface Conversion {
  factor: number;
  offset: number;
  /** For a known pair of units. */
  units?: { written: string; usual: string };
}

type FaultKind =
  /** `share` of the rows hold `value`, against `usualShare` in training. A level is its place in the profile. */
  | { kind: 'default'; value: number; share: number; usualShare: number }
  /** With `outside`, only the values outside that range were converted. */
  | ({ kind: 'unit'; outside?: [low: number, high: number] } & Conversion)
  /** The values of each input stand in the next one, and those of the last in the first. */
  | { kind: 'swap' }
  /** The right values, on the wrong rows. */
  | { kind: 'misaligned' };

export type InputFault = FaultKind & {
  /** Places among the profile's inputs. */
  places: number[];
  /** A real change could have left the same values. */
  ambiguous: boolean;
};
