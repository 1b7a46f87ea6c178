// The lifecycle that the analysis panel, the monitor and the lab share.
import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { reportingErrors } from './notify';

type Bundle = 'panel' | 'monitor' | 'lab';

/**
 * The host's end of one webview. VS Code destroys a hidden page and loads it again when it is shown, so a
 * page must speak first: until it has, messages to it are dropped.
 */
export abstract class WebviewHost<ToPage, FromPage> {
  protected listening = false;

  constructor(
    readonly view: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    bundle: Bundle,
  ) {
    const { webview } = view;
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    view.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.onDidReceiveMessage((message: FromPage) => {
      this.listening = view.visible;
      return reportingErrors(() => this.receive(message));
    });
    view.onDidChangeViewState(() => {
      if (view.visible) return;
      this.listening = false;
      this.onHidden?.();
    });
    view.onDidDispose(() => {
      this.listening = false;
      this.onClosed();
    });
    webview.html = pageHtml(view, dist, bundle);
  }

  protected abstract receive(message: FromPage): void | Promise<void>;
  protected abstract onClosed(): void;
  protected onHidden?(): void;

  protected send(message: ToPage): void {
    if (this.listening) void this.view.webview.postMessage(message);
  }
}

/** Hands each panel of that type to `restore` when it is first shown after a reload, with its page's state. */
export function restorePanels(
  viewType: string,
  restore: (view: vscode.WebviewPanel, state: unknown) => void,
): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(viewType, {
    deserializeWebviewPanel: (view, state) =>
      reportingErrors(() => {
        try {
          restore(view, state);
        } catch (error) {
          view.dispose();
          throw error;
        }
      }),
  });
}

/** The page may reach nothing but the extension's own files. */
function pageHtml({ webview, title }: vscode.WebviewPanel, dist: vscode.Uri, bundle: Bundle): string {
  const nonce = randomBytes(16).toString('hex');
  const asset = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, `${bundle}.${extension}`)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `img-src ${webview.cspSource} data:`,
  ].join('; ');
  // The toolkit takes the nonce for its own styles from the csp-nonce tag.
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</title>
    <link rel="stylesheet" href="${asset('css')}">
    <script defer nonce="${nonce}" src="${asset('js')}"></script>
  </head>
  <body></body>
</html>`;
}
