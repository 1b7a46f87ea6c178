// What the open analyses have to say about each file, as plain data.
import type { Finding, Fix, Severity, TextRange } from '../../core/findings';
import type { Failure, PanelState, PlaceInFile } from '../../protocol';
import { fileNameOf, filesOf, uriOf } from '../file-roles';
import { titleOf } from '../titles';

export interface Problem {
  uri: string;
  code: string;
  severity: Severity;
  message: string;
  range: TextRange;
  /** The columns that a remedy would apply to. */
  columns: string[];
  fix?: Fix;
  /** In a file with no text, the row that the panel can show. */
  place?: PlaceInFile;
}

/** An editor cuts this to the length of the line. */
const END_OF_LINE = 2 ** 30;

export function rangeOf({ range, line = 1 }: Pick<Finding, 'range' | 'line'>): TextRange {
  return range ?? { startLine: line - 1, startColumn: 0, endLine: line - 1, endColumn: END_OF_LINE };
}

function findingsOf(failure: Failure): Finding[] {
  return failure.line === undefined ? [] : [{ code: 'unreadable-file', severity: 'error', ...failure }];
}

/** A failed run shows only its cause: the last report may point at text that has since changed. */
export function problemsOf({ options, report, failure }: PanelState): Problem[] {
  const findings = failure ? findingsOf(failure) : (report?.findings ?? []);
  return findings.flatMap((finding) => {
    const { code, severity, message, source, file, line, row, column, columns, fix } = finding;
    const named = filesOf(options).filter(({ uri }) => fileNameOf(uri) === file);
    const uri = source ? uriOf(options, source) : named.length === 1 ? named[0].uri : undefined;
    if (uri === undefined) return [];
    // The problem is listed under its folder, so it has to name the part.
    const part = file?.includes('/') ? file : undefined;
    return {
      uri,
      code,
      severity,
      message: part ? `${part}:${line}: ${message}` : message,
      range: rangeOf(finding),
      columns: columns ?? (column === undefined ? [] : [column]),
      fix,
      place:
        source && line !== undefined && row !== undefined
          ? { source, file: part, line, row, column }
          : undefined,
    };
  });
}

/** Says once what all analyses of a file agree on, and otherwise names the analyses that say it. */
export function mergeProblems(states: PanelState[]): (Problem & { state: PanelState })[] {
  const merged = new Map<string, { problem: Problem; sayers: Set<PanelState> }>();
  for (const state of states) {
    for (const problem of problemsOf(state)) {
      const key = JSON.stringify([problem.uri, problem.code, problem.range, problem.message]);
      merged.set(key, { problem, sayers: (merged.get(key)?.sayers ?? new Set<PanelState>()).add(state) });
    }
  }
  return [...merged.values()].map(({ problem, sayers }) => {
    const readers = states.filter(({ options }) => filesOf(options).some(({ uri }) => uri === problem.uri));
    const [state] = sayers;
    if (sayers.size === readers.length) return { ...problem, state };
    const titles = new Set([...sayers].map(titleOf));
    return { ...problem, state, message: `${problem.message} [${[...titles].join('; ')}]` };
  });
}
