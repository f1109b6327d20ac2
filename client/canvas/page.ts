import * as vscode from 'vscode';
import { randomUUID } from 'node:crypto';

/** The page holds none of the document: that arrives by message, so it can never be read as markup. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri, viewType: string): void {
  const dist = vscode.Uri.joinPath(extension, 'dist');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Jobgraph</title>
    <link rel="stylesheet" href="${asset('webview.css')}">
  </head>
  <body>
    <div id="root" data-editor="${viewType}"></div>
    <script nonce="${nonce}" src="${asset('webview.js')}"></script>
  </body>
</html>`;
}
