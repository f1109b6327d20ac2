import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

const MAY_IMPORT = {
  core: [],
  runner: ['core'],
  server: ['core', 'runner'],
  client: ['core'],
  webview: ['core'],
  cli: ['core', 'runner', 'server'],
};

function layerRules(layer) {
  const forbidden = Object.keys(MAY_IMPORT).filter((other) => other !== layer && !MAY_IMPORT[layer].includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: 'See docs/architecture.md.' }];
  if (layer !== 'client') patterns.push({ regex: '^vscode$', message: 'Only client/ talks to VS Code.' });
  if (layer === 'core' || layer === 'webview') patterns.push({ regex: '^node:', message: 'This runs in a browser.' });
  return { files: [`${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default tseslint.config(
  { ignores: ['dist', '.scratch', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] } },
  ...Object.keys(MAY_IMPORT).map(layerRules),
  { files: ['core/**'], rules: { 'no-restricted-globals': ['error', 'window', 'document', 'process', 'Buffer'] } },
  {
    files: ['webview/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
);
