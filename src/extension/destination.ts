// Where an export or a saved analysis is written.
import { homedir } from 'node:os';
import { extname } from 'node:path';
import * as vscode from 'vscode';
import type { Options } from '../core/options';
import { InputError } from '../core/runtime/errors';
import { identitiesUpFrom, identityOf } from '../node/own-files';
import type { Analyses } from './analyses';
import { answered } from './choose/pick';
import { fileNameOf, filesOf } from './file-roles';
import { folderOf } from './files';

export class Destinations {
  constructor(
    private readonly analyses: Analyses,
    /** Out of the user's sight, so no place for their files. */
    private readonly samplesFolder: vscode.Uri,
  ) {}

  /** Beside the training file. */
  suggest({ train }: Pick<Options, 'train'>, name: string): vscode.Uri {
    const visible = vscode.workspace.workspaceFolders?.at(0)?.uri ?? vscode.Uri.file(homedir());
    return vscode.Uri.joinPath(
      isWithin(train, this.samplesFolder.toString()) ? visible : folderOf(train),
      name,
    );
  }

  async ask(title: string, defaultUri: vscode.Uri): Promise<vscode.Uri> {
    const extension = extname(defaultUri.path).slice(1);
    const filters = { [extension.toUpperCase()]: [extension] };
    return answered(await vscode.window.showSaveDialog({ title, defaultUri, filters }));
  }

  /** Refuses a file that any open analysis reads, by whatever name, and a place inside a folder of parts. */
  async refuseInput(destination: vscode.Uri): Promise<void> {
    const places = destination.scheme === 'file' ? await identitiesUpFrom(destination.fsPath) : [];
    for (const { uri } of this.analyses.sessions.flatMap(({ options }) => filesOf(options))) {
      const input = vscode.Uri.parse(uri);
      const identity = input.scheme === 'file' ? await identityOf(input.fsPath) : undefined;
      if (isWithin(destination.toString(), uri) || (identity !== undefined && places.includes(identity))) {
        throw new InputError(`${fileNameOf(uri)} is being analysed; choose another place.`);
      }
    }
  }
}

const isWithin = (uri: string, folder: string): boolean => `${uri}/`.startsWith(`${folder}/`);
