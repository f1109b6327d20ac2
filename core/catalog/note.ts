import { asText } from '../syntax/json';
import type { NodeEntry } from '../metamodel/entry';
import { PROSE } from '../metamodel/shapes';

export const note: NodeEntry = {
  type: 'note',
  title: 'Note',
  section: 'note',
  icon: 'note',
  help: 'Words on the canvas. A note does nothing in a run.',
  inputs: () => [],
  outputs: [],
  fields: () => ({ text: { label: 'Text', help: 'What the note says.', shape: PROSE } }),
  summary: (values) => asText(values.text),
};
