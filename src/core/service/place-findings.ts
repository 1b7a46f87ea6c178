import type { Dataset } from '../table/dataset';
import type { DraftFinding, Finding, Severity } from '../findings';

const SEVERITY_ORDER: Severity[] = ['error', 'warning', 'info'];

/** Gives findings their file, line and characters, and remembers those so that no row is read twice. */
export class FindingPlacer {
  private readonly placed = new WeakMap<DraftFinding, Finding>();

  constructor(private readonly dataset: Dataset) {}

  /** The reader's findings and these, the gravest first. */
  async place(drafts: DraftFinding[]): Promise<Finding[]> {
    const fresh = drafts.flatMap((draft) =>
      draft.at && !this.placed.has(draft) ? [{ draft, at: draft.at }] : [],
    );
    const places = fresh.length > 0 ? await this.dataset.locate(fresh.map(({ at }) => at)) : [];
    fresh.forEach(({ draft }, i) => {
      const remark = { ...draft };
      delete remark.at;
      this.placed.set(draft, { ...remark, ...places[i] });
    });
    return [...this.dataset.findings, ...drafts.map((draft) => this.placed.get(draft) ?? draft)].sort(
      (a, b) => SEVERITY_ORDER.indexOf(a.severity) - SEVERITY_ORDER.indexOf(b.severity),
    );
  }
}
