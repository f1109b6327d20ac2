import { modeOf } from '../../catalog/io/destination';
import { formatOf, FORMATS } from '../../catalog/formats/formats';
import { asText } from '../../syntax/json';
import { setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { listed } from '../../text/spelling';

const MERGING = FORMATS.filter(({ modes }) => modes.includes('merge')).map(({ format }) => format);

export const mergeFormat: Diagnostic<JobContext> = {
  code: 'merge-format',
  severity: 'error',
  help: `Only ${listed(MERGING, 'and')} tables can be merged into.`,
  fixHelp: 'Changes the format.',
  isLocal: true,
  *diagnose({ writers }) {
    for (const { owner, path, values } of writers) {
      const format = formatOf(asText(values.format));
      if (modeOf(values) !== 'merge' || !format?.modes.length || format.modes.includes('merge')) continue;
      const fixes = MERGING.map((name) =>
        setValue(`Change the format to ${name}`, { owner, path: [...path, 'format'] }, name),
      );
      const message = `${format.title} cannot merge. Use ${listed(MERGING, 'or')}, or another mode.`;
      yield { owner, path: [...path, 'mode'], message, fixes, explains: [[...path, 'merge_keys']] };
    }
  },
};
