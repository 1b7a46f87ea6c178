/** Something that broke between the training rows and the test rows. */
export interface Incident {
  kind:
    | 'default'
    | 'unit'
    | 'swap'
    | 'misaligned'
    | 'copies'
    | 'constant'
    | 'rounded'
    | 'rescaled'
    | 'reversed'
    | 'changed';
  /** The model whose predictions are broken; null where the inputs are. */
  model: string | null;
  columns: string[];
  /** One sentence. */
  message: string;
  /** The test rows concerned, ascending. */
  rows: Uint32Array;
  /** A real change could have left the same values. */
  ambiguous: boolean;
}
