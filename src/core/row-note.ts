/** A row that the panel lists; a click opens `column` in it. */
export interface RowNote {
  /** Among the side's rows used. */
  row: number;
  line: number;
  column?: string;
  /** What the list is ranked by. */
  value: number;
  note: string;
}
