import { asText } from '../../syntax/json';
import type { NodeEntry } from '../../metamodel/entry';
import { FILLED_TEXT, TRANSFORM } from '../../metamodel/shapes';

export const stopIfEmpty: NodeEntry = {
  ...TRANSFORM,
  type: 'stop_if_empty',
  title: 'Stop if empty',
  icon: 'debug-stop',
  help: 'With no rows, skips the destinations that it feeds. Where that is all of them, the run ends as skipped.',
  inspectsRows: true,
  fields: () => ({ message: { label: 'Message', help: 'Given as the reason for skipping.', shape: FILLED_TEXT } }),
  summary: (values) => asText(values.message),
  python: (values, writer) => writer.stopIfEmpty(values.message ? writer.text(asText(values.message)) : undefined),
};
