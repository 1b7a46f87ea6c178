import * as vscode from 'vscode';
import { type MonitorOptions, parseMonitorOptions } from '../core/monitor/options';
import type { Options } from '../core/options';
import { parseOptions } from '../core/parse-options';
import { type Choice, pick } from './choose/pick';
import { mapFiles } from './file-roles';
import { exists } from './files';

interface Sample {
  folder: string;
  prediction?: string;
  monitored?: boolean;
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
    label: 'A model in service',
    detail: 'Sixteen weekly batches to monitor: a drift, a broken input and late labels.',
    icon: 'pulse',
    value: { folder: 'service', prediction: 'churn_probability', monitored: true },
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

async function copyMissing(from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const { fs } = vscode.workspace;
  await fs.createDirectory(to);
  for (const [name, type] of await fs.readDirectory(from)) {
    const [original, copy] = [from, to].map((folder) => vscode.Uri.joinPath(folder, name));
    if (type & vscode.FileType.Directory) await copyMissing(original, copy);
    else if (!(await exists(copy))) await fs.writeFile(copy, await fs.readFile(original));
  }
}

/** Gives the options for a copy of a sample, which the user may edit: the installed files must stay as they are. */
export async function copySample(context: vscode.ExtensionContext): Promise<Options | MonitorOptions> {
  const {
    folder: sample,
    prediction,
    monitored,
  } = await pick({ title: 'Samples', placeholder: 'Which sample?' }, SAMPLES);
  const folder = vscode.Uri.joinPath(samplesFolder(context), sample);
  await copyMissing(vscode.Uri.joinPath(context.extensionUri, 'media', 'samples', sample), folder);
  const inside = (name: string): vscode.Uri => vscode.Uri.joinPath(folder, name);
  if (monitored) {
    const [reference, batches, testLabels] = ['reference.csv', 'batches', 'labels'].map(
      (name) => inside(name).fsPath,
    );
    return parseMonitorOptions({ reference, batches, testLabels, prediction, labelDelay: 2 });
  }
  return mapFiles(parseOptions({ train: 'train.csv', test: 'test.csv', prediction }), (name) =>
    inside(name).toString(),
  );
}

/** `npm start` runs the extension from its checkout, and names the saved analysis to open. */
export function openStartSample({ extensionMode }: vscode.ExtensionContext): void {
  const config = process.env.COVSHIFT_OPEN;
  if (config && extensionMode === vscode.ExtensionMode.Development) {
    void vscode.commands.executeCommand('covshift.openAnalysis', vscode.Uri.file(config));
  }
}
