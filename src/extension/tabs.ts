// What the editor's tabs show. VS Code hands a restored webview over only once it is shown, but lists its tab at once.
import * as vscode from 'vscode';
import { VIEW_TYPE } from './panel';

/** A tab's view type is the panel's, after a prefix. */
export const tabsOf = (viewType: string, label: string): vscode.Tab[] =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(
      (tab) =>
        tab.label === label &&
        tab.input instanceof vscode.TabInputWebview &&
        tab.input.viewType.endsWith(viewType),
    );

export const analysisTabs = (label: string): vscode.Tab[] => tabsOf(VIEW_TYPE, label);

/** By the tab, since an editor on a binary file or one over 50 MB is hidden from extensions. */
export function fileInFront(): vscode.Uri | undefined {
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom
    ? input.uri
    : undefined;
}

export function onDidChangeTabs(listener: () => void): vscode.Disposable {
  const { tabGroups } = vscode.window;
  return vscode.Disposable.from(
    tabGroups.onDidChangeTabs(listener),
    tabGroups.onDidChangeTabGroups(listener),
  );
}
