// The blocks of the text report. Each makes its text inert, and gives no lines when it has nothing to say.
import { inert, styled, table, wrap } from './terminal';

const INDENT = '  ';

export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [styled('bold', inert(title)), ...lines] : [];
}

export function paragraph(text: string | false | null | undefined): string[] {
  return text ? wrap(text, INDENT) : [];
}

export function bullet(text: string): string[] {
  return wrap(text, `${INDENT}- `);
}

export function grid(header: string[], rows: string[][], rightAligned: number[] = []): string[] {
  if (rows.length === 0) return [];
  return table([header, ...rows], rightAligned).map(
    (line, i) => INDENT + (i === 0 ? styled('dim', line) : line),
  );
}
