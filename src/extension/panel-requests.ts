// What the panel's controls do. Those with a command of their own run it, so that the two cannot differ.
import * as vscode from 'vscode';
import type { Commands } from './commands';
import { openCell, openPlace } from './editor/reveal';
import { EXPORT_COMMANDS } from './exports';
import type { PanelHandler } from './panel';

const COMMANDS = {
  swap: 'covshift.swap',
  chooseTestRows: 'covshift.changeTestRows',
  chooseTestLabels: 'covshift.changeTestLabels',
  chooseSheet: 'covshift.changeSheet',
  cancel: 'covshift.cancel',
  rerun: 'covshift.rerun',
  save: 'covshift.saveAnalysis',
} satisfies Record<string, keyof Commands>;

export const handlePanelRequest: PanelHandler = async (request, session, panelColumn) => {
  switch (request.type) {
    case 'openCell':
      return openCell(session, request.address, panelColumn);
    case 'openPlace':
      return openPlace(session, request.place, panelColumn);
    case 'changeOptions':
      await session.apply(request.options, request.unset);
      break;
    case 'enterLabel':
      await session.enterLabels([{ row: request.fileRow, label: request.label.trim() }]);
      break;
    case 'settleLabels':
      await session.settleLabels(request.action);
      break;
    case 'export':
      await vscode.commands.executeCommand(EXPORT_COMMANDS[request.kind], session.id);
      break;
    default:
      await vscode.commands.executeCommand(COMMANDS[request.type], session.id);
  }
  return undefined;
};
