import { asText } from '../../syntax/json';
import type { NodeEntry } from '../../metamodel/entry';
import { TRANSFORM } from '../../metamodel/shapes';

/** Its transforms take its place before analysis and compiling: see `expandIncludes`. */
export const include: NodeEntry = {
  ...TRANSFORM,
  type: 'include',
  title: 'Include',
  icon: 'file-symlink-file',
  help: 'Runs the steps in another file, which several jobs can share.',
  fields: () => ({
    path: {
      label: 'File',
      help: 'A JSON file with one step or a list of steps, written as in the compiled JSON.',
      shape: { kind: 'text', role: 'path' },
      example: 'steps/clean.json',
      required: true,
    },
  }),
  summary: (values) => asText(values.path),
};
