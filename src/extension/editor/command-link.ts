import type * as vscode from 'vscode';
import type { Commands } from '../commands';

/** A command for a CodeLens or quick fix, with its name and arguments checked by the compiler. */
export function commandLink<Name extends keyof Commands>(
  title: string,
  command: Name,
  ...args: Parameters<Commands[Name]>
): vscode.Command {
  return { title, command, arguments: args };
}
