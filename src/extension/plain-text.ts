// Keeps users' text as text in the places where VS Code would read markup in it.

/** For hovers. */
export function escapeMarkdown(text: string): string {
  // Autolinks are found after escapes are resolved, so their marks are also broken by a zero-width space.
  return text
    .replace(/\s+/g, ' ')
    .replace(/(?<=:)(?=\/\/)|(?<=www)(?=\.)|(?<=@)/gi, '\u200B')
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** For quick picks and CodeLenses, where `$(name)` is an icon. */
export const escapeIcons = (text: string): string => text.replaceAll('$(', '$\u200B(');

/** For notifications, where `[label](command:name)` is a live link. */
export const escapeLinks = (text: string): string => text.replaceAll('](', ']\u200B(');
