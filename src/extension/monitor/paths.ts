// A monitor names its files by path, since it lists and streams them as the command does.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { MonitorOptions } from '../../core/monitor/options';
import { InputError } from '../../core/runtime/errors';

export const uriText = (path: string): string => vscode.Uri.file(path).toString();

export function pathOf(file: string | vscode.Uri): string {
  const uri = typeof file === 'string' ? vscode.Uri.parse(file) : file;
  if (uri.scheme !== 'file')
    throw new InputError(`A monitor needs files on disk, and ${basename(uri.path)} is not.`);
  return uri.fsPath;
}

/** With the folder above, since many are called "batches". */
export function titleOf({ batches, reference }: MonitorOptions): string {
  const path = batches.at(0) ?? reference;
  return `Monitor: ${basename(dirname(path))}/${basename(path)}`;
}
