import { asText } from '../../job/json';
import type { NodeEntry } from '../entry';
import { FILLED_TEXT, STEP } from '../shapes';

export const stopIfEmpty: NodeEntry = {
  ...STEP,
  type: 'stop_if_empty',
  title: 'Stop if empty',
  icon: 'debug-stop',
  help: 'With no rows, skips the destinations that it feeds. Where that is all of them, the run ends as skipped.',
  inspectsRows: true,
  fields: () => ({ message: { label: 'Message', help: 'Given as the reason for skipping.', shape: FILLED_TEXT } }),
  summary: (values) => asText(values.message),
  python: (values, writer) => writer.stopIfEmpty(values.message ? writer.text(asText(values.message)) : undefined),
};
