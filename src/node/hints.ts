// A message with the options that it is about, as one shell spells them.
import type { Hint } from '../core/findings';
import type { Report } from '../core/report/report';

export type Spelling = (hint: Hint) => string;

/** The options go in brackets before the last full stop: "You can put it back (--include Id)." */
export function withHints(message: string, hints: Hint[] | undefined, spell: Spelling): string {
  if (!hints?.length) return message;
  return `${message.slice(0, -1)} (${hints.map(spell).join(' or ')})${message.slice(-1)}`;
}

export function reportWithHints(report: Report, spell: Spelling): Report {
  const findings = report.findings.map((finding) => ({
    ...finding,
    message: withHints(finding.message, finding.hints, spell),
  }));
  return { ...report, findings };
}
