import * as vscode from 'vscode';
import type { CellAddress, Place } from '../../core/findings';
import type { Options } from '../../core/options';
import { uriOf } from '../file-roles';
import type { Session } from '../session';
import { rangeOf } from './problems';
import { toRange } from './ranges';

export async function openCell(
  session: Session,
  address: CellAddress,
  panelColumn?: vscode.ViewColumn,
): Promise<void> {
  const { options } = session;
  await openPlace(options, await session.ask({ type: 'locate', address }), panelColumn);
}

/** Selects the place in an editor that does not cover the panel. */
export async function openPlace(
  options: Options,
  place: Pick<Place, 'source' | 'line'> & Partial<Place>,
  panelColumn?: vscode.ViewColumn,
): Promise<void> {
  const uri = uriOf(options, place.source);
  const others = vscode.window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== panelColumn);
  const holder = others.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri),
  );
  const viewColumn = (holder ?? others.at(0))?.viewColumn ?? vscode.ViewColumn.Beside;
  // The command, since showTextDocument refuses files over 50 MB.
  const view: vscode.TextDocumentShowOptions = { viewColumn, selection: toRange(rangeOf(place)) };
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri), view);
}
