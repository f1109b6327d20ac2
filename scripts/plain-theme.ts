/** Values for the theme variables that a style sheet uses, so that a page outside VS Code has as much to paint. */
export function plainTheme(style: string): string {
  const colours = [...new Set(style.match(/--vscode-[\w-]*(ground|[bB]order|shadow|charts-\w+)\b/g))];
  return `:root {
    ${colours.map((name) => `${name}: ${/ackground$/.test(name) ? '#222' : '#aaa'};`).join('')}
    --vscode-font-family: system-ui, sans-serif;
    --vscode-font-size: 13px;
    --vscode-editor-font-family: monospace;
    font: 13px system-ui, sans-serif;
  }`;
}
