import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** The page that loads one of the webview bundles. It may reach nothing but the extension's own files. */
export function webviewHtml(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  bundle: 'panel' | 'lab',
  title: string,
): string {
  const nonce = randomBytes(16).toString('hex');
  const asset = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, 'dist', `${bundle}.${extension}`)).toString();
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
