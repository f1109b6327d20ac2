import { JOB_FIELDS } from './catalog';
import type { Fields, Shape } from '../metamodel/field';
import { listOf, mapOf, NUMBER, TEXT } from '../metamodel/shapes';
import { JOB_VERSION } from '../model/job';

/** Any object. Each node is judged by its own type's fields. */
export const ANY_OBJECT: Shape = { kind: 'record', fields: () => ({}) };

/** Every key at the top of a job file. */
export const FILE_FIELDS: Fields = {
  $schema: {
    label: 'JSON Schema',
    help: 'Names a schema for other tools. Jobgraph ignores it.',
    shape: TEXT,
    advanced: true,
  },
  version: {
    label: 'Version',
    help: 'The version of the file format.',
    shape: { kind: 'number', integer: true, min: 1 },
    default: JOB_VERSION,
  },
  ...JOB_FIELDS,
  nodes: { label: 'Nodes', help: 'The sources, steps, rules and destinations.', shape: listOf(ANY_OBJECT) },
  layout: {
    label: 'Layout',
    help: 'Each node’s place on the canvas, as [x, y]. A node without one is placed when shown.',
    shape: mapOf(TEXT, listOf(NUMBER)),
    advanced: true,
  },
};
