const LONGEST_SHOWN = 60;

/** Users' text on one short line, with no control characters. */
export function quoteCell(text: string): string {
  const cut = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).replace(/\p{Cs}$/u, '')}…` : text;
  return `"${cut.replace(/\s+/g, ' ').replace(/\p{Cc}/gu, '\uFFFD')}"`;
}
