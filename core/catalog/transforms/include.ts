import { asText } from '../../syntax/json';
import type { NodeEntry } from '../../metamodel/entry';
import {
  either,
  listOf,
  mapOf,
  NAMED_INPUTS,
  namedInputs,
  ONE_INPUT,
  SCALAR,
  TEXT,
  TRANSFORM,
} from '../../metamodel/shapes';

/** Its transforms take its place before analysis and compiling: see `expandIncludes`. */
export const include: NodeEntry = {
  ...TRANSFORM,
  type: 'include',
  title: 'Include',
  icon: 'file-symlink-file',
  help: 'Runs the steps in another file, which several jobs can share.',
  inputs: (values) => [...ONE_INPUT(values), ...namedInputs(values)],
  outputs: [
    { label: 'Output' },
    { port: 'invalid', label: 'Invalid', help: 'The invalid rows of all the checks in it.' },
  ],
  fields: () => ({
    path: {
      label: 'File',
      help: 'A JSON file with one step or a list of steps, written as in the compiled JSON.',
      shape: { kind: 'text', role: 'path' },
      example: 'steps/clean.json',
      required: true,
    },
    params: {
      label: 'Parameters',
      help: 'Values for its {placeholders}, which may use the job’s own. Any other name is a parameter of the job.',
      shape: mapOf(TEXT, either(SCALAR, listOf(SCALAR))),
    },
    inputs: {
      label: 'Named inputs',
      help: 'The rows that its steps name in "with", "in" or "inputs".',
      shape: NAMED_INPUTS,
      advanced: true,
    },
  }),
  summary: (values) => asText(values.path),
};
