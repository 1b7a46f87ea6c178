// A click on a finding or a row: the place in the file, or where that has no text, its values in the panel.
import * as vscode from 'vscode';
import type { CellAddress } from '../../core/findings';
import type { PlaceInFile, ToPanel } from '../../protocol';
import { uriOf } from '../file-roles';
import { hasText } from '../files';
import type { Session } from '../session';
import { rangeOf } from './problems';
import { toRange } from './ranges';

export async function openCell(
  session: Session,
  address: CellAddress,
  panelColumn?: vscode.ViewColumn,
): Promise<ToPanel | undefined> {
  return openPlace(session, await session.ask({ type: 'locate', address }), panelColumn);
}

/** Gives the message for the panel, where the panel is to show the place. */
export async function openPlace(
  session: Session,
  place: PlaceInFile,
  panelColumn?: vscode.ViewColumn,
): Promise<ToPanel | undefined> {
  const uri = uriOf(session.options, place.source);
  if (await hasText(uri)) return selectInEditor(uri, place, panelColumn).then(() => undefined);
  const { source, file, line, row, column } = place;
  if (row === undefined && column !== undefined) return { type: 'revealColumn', column };
  return { type: 'showRow', row: await session.ask({ type: 'readRow', source, file, line, row }), column };
}

/** In an editor that does not cover the panel. */
async function selectInEditor(
  uri: string,
  place: PlaceInFile,
  panelColumn?: vscode.ViewColumn,
): Promise<void> {
  const others = vscode.window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== panelColumn);
  const holder = others.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri),
  );
  const viewColumn = (holder ?? others.at(0))?.viewColumn ?? vscode.ViewColumn.Beside;
  // The command, since showTextDocument refuses files over 50 MB.
  const view: vscode.TextDocumentShowOptions = { viewColumn, selection: toRange(rangeOf(place)) };
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri), view);
}
