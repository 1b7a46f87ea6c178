import * as vscode from 'vscode';
import type { Options } from '../core/options';
import { parseOptions } from '../core/parse-options';
import { type Choice, pick } from './choose/pick';
import { mapFiles } from './file-roles';
import { exists } from './files';

interface Sample {
  folder: string;
  prediction?: string;
}

const SAMPLES: Choice<Sample>[] = [
  {
    label: 'Home prices',
    detail: 'A year later: larger homes, a new district and some gaps.',
    icon: 'home',
    value: { folder: 'homes' },
  },
  {
    label: 'Customer churn',
    detail: "A classifier's probabilities, after a campaign that brought newer customers.",
    icon: 'organization',
    value: { folder: 'churn', prediction: 'churn_probability' },
  },
  {
    label: 'Sinc',
    detail: 'One input; the test rows lie to the right of the training rows.',
    icon: 'graph-line',
    value: { folder: 'sinc' },
  },
];

/** On the desktop the storage URI has a scheme of its own, which the worker could not stream. */
export const samplesFolder = ({ globalStorageUri }: vscode.ExtensionContext): vscode.Uri =>
  vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), 'samples');

/** Gives the options for a copy of a sample, which the user may edit: the installed files must stay as they are. */
export async function copySample(context: vscode.ExtensionContext): Promise<Options> {
  const { folder: sample, prediction } = await pick(
    { title: 'Samples', placeholder: 'Which sample?' },
    SAMPLES,
  );
  const folder = vscode.Uri.joinPath(samplesFolder(context), sample);
  const names = { train: 'train.csv', test: 'test.csv' };
  await vscode.workspace.fs.createDirectory(folder);
  for (const name of Object.values(names)) {
    const copy = vscode.Uri.joinPath(folder, name);
    if (await exists(copy)) continue;
    const original = vscode.Uri.joinPath(context.extensionUri, 'media', 'samples', sample, name);
    await vscode.workspace.fs.writeFile(copy, await vscode.workspace.fs.readFile(original));
  }
  return mapFiles(parseOptions({ ...names, prediction }), (name) =>
    vscode.Uri.joinPath(folder, name).toString(),
  );
}

/** `npm start` runs the extension from its checkout, and names the saved analysis to open. */
export function openStartSample({ extensionMode }: vscode.ExtensionContext): void {
  const config = process.env.COVSHIFT_OPEN;
  if (config && extensionMode === vscode.ExtensionMode.Development) {
    void vscode.commands.executeCommand('covshift.openAnalysis', vscode.Uri.file(config));
  }
}
