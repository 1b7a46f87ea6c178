import * as vscode from 'vscode';
import type { Analyses } from '../analyses';
import { setting } from '../settings';
import { mergeProblems, type Problem } from './problems';
import { toRange } from './ranges';

export const DIAGNOSTIC_SOURCE = 'covshift';

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** Keeps Problems equal to the findings of the open analyses. It goes by URI, so the files may be closed. */
export function registerDiagnostics(analyses: Analyses): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection(DIAGNOSTIC_SOURCE);
  let published = '';
  const refresh = (): void => {
    const level = setting('problems');
    const problems = mergeProblems(analyses.sessions.map(({ state }) => state)).filter(
      ({ severity }) => level === 'all' || (level === 'warnings' && severity !== 'info'),
    );
    // The editor moves underlines as the user types; publishing the same ones again would move them back.
    const snapshot = JSON.stringify(problems);
    if (snapshot === published) return;
    published = snapshot;
    collection.clear();
    collection.set(
      problems.map((problem) => [vscode.Uri.parse(problem.uri), [diagnosticOf(problem)]] as const),
    );
  };
  return vscode.Disposable.from(
    collection,
    analyses.onDidChange(refresh),
    vscode.workspace.onDidChangeConfiguration(refresh),
  );
}

function diagnosticOf({ range, message, severity, code }: Problem): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(toRange(range), message, SEVERITIES[severity]);
  return Object.assign(diagnostic, { source: DIAGNOSTIC_SOURCE, code });
}
