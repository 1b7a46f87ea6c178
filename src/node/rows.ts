// Apart from row-results.ts, so that the library's types need none of the core's own.

/** Each array has one entry for each row that was used; `row` gives its place among its table's data rows, from 0. */
export interface Rows {
  train: { row: Uint32Array; weight: Float64Array; fold: Uint8Array };
  test: {
    row: Uint32Array;
    supported: Uint8Array;
    /** For a number, with its 90% interval. */
    prediction?: Float64Array;
    lower?: Float64Array;
    upper?: Float64Array;
    /** For classes: an index into `report.classes.names`, and then rows × classes, row by row. */
    class?: Int32Array;
    probabilities?: Float64Array;
    /** 1 where the class is in the row's 90% set. */
    classSets?: Uint8Array;
  };
  /** Values of `test.row`, in the order to label them; null with no forecast. */
  toLabel: Uint32Array | null;
}
