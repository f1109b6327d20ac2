import { posix } from 'node:path';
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

// The layers in each folder, lowest first. One may import only those before it. `.` is the folder's own files.
// prettier-ignore
const LAYERS = {
  'core': [
    'text', 'syntax', 'secrets', 'model', 'run', 'metamodel', 'catalog', 'layout', 'edit', 'includes', 'analysis',
    'params', 'clusters', 'diagnostics', 'codegen', 'sparquet', 'trace', 'suggest', 'job-tests', 'pipeline', 'project',
    'redaction', 'diff', 'protocol', 'service', 'assistant', '.',
  ],
  'core/syntax': ['.', 'sql'],
  'core/catalog': ['formats', 'io', 'rules', 'transforms', 'quality', '.'],
  'core/analysis': ['.', 'columns', 'rows', 'sources'],
  'core/codegen': ['cuts', '.'],
  'core/diagnostics': ['framework', 'context', 'handlers', '.'],
  'core/sparquet': ['.', 'runnable'],
  'core/pipeline': ['model', 'edit', 'diagnostics', 'retry', 'alerts', '.', 'export'],
  'core/project': ['.', 'refactor'],
  'core/service': ['.', 'job', 'pipeline'],
  'runner': [
    'system', 'config', 'history', 'setup', 'execution', 'sessions', 'submit', 'clusters', 'jobs', 'diff', 'pipelines',
    'project', '.', 'job-tests',
  ],
  'server': ['documents', 'run', '.'],
  'client': ['workbench', 'canvas', 'spark', 'files', 'job-tests', 'run', 'clusters', 'pipeline', 'loads', 'views', 'assistant', '.'],
  'webview': ['controls', 'editor', 'job-state', 'inspector', 'run', 'diff', 'assistant', 'job', 'pipeline', 'lineage', '.'],
  'webview/inspector': ['text', 'form', '.'],
  'webview/job': ['editing', 'flow', '.'],
};

/** A folder and those in it, lowest first. */
function layersIn(folder) {
  return LAYERS[folder]?.flatMap((name) => (name === '.' ? folder : layersIn(`${folder}/${name}`))) ?? [folder];
}

function importRules(top) {
  const packages = [];
  if (top !== 'client') packages.push({ regex: '^vscode$', message: 'Only client/ talks to VS Code.' });
  if (top === 'core' || top === 'webview') packages.push({ regex: '^node:', message: 'This runs in a browser.' });
  const forbid = (files, regex, message) => ({
    files: [files],
    rules: { 'no-restricted-imports': ['error', { patterns: [...packages, { regex, message }] }] },
  });
  const ofLayers = layersIn(top).map((layer, at, all) => {
    const allowed = [...MAY_IMPORT[top].flatMap(layersIn), ...all.slice(0, at + 1)]
      .map((other) => posix.relative(layer, other))
      .map((way) => (way.startsWith('..') ? way : `./${way}`.replace(/\/$/, '')).replaceAll('.', '\\.'));
    const message = `${layer}/ may import only the layers below it: see LAYERS in eslint.config.mjs.`;
    return forbid(`${layer}/*.{ts,tsx}`, `^(?!(${allowed.join('|')})/[^/]+$|[./]+package\\.json$)\\.`, message);
  });
  return [
    forbid(`${top}/**/*.{ts,tsx}`, '^\\.', 'Give this folder its place in LAYERS in eslint.config.mjs.'),
    ...ofLayers,
  ];
}

export default tseslint.config(
  { ignores: ['dist', '.scratch', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] } },
  ...Object.keys(MAY_IMPORT).flatMap(importRules),
  { files: ['core/**'], rules: { 'no-restricted-globals': ['error', 'window', 'document', 'process', 'Buffer'] } },
  {
    files: ['webview/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
);
