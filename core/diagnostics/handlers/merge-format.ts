import { modeOf } from '../../catalog/io/destination';
import { formatOf, FORMATS, isSparkTable } from '../../catalog/formats/formats';
import { isKeyed } from '../../catalog/io/merge-fields';
import type { WriteMode } from '../../metamodel/entry';
import { asText } from '../../syntax/json';
import { setValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { listed } from '../../text/spelling';

const formatsWith = (mode: WriteMode): string[] =>
  FORMATS.filter(({ modes }) => modes.includes(mode)).map(({ format }) => format);

export const mergeFormat: Diagnostic<JobContext> = {
  code: 'merge-format',
  severity: 'error',
  help: `Only ${listed(formatsWith('merge'), 'and')} tables can be merged into, and only ${listed(formatsWith('history'), 'and')} keep a history.`,
  fixHelp: 'Changes the format.',
  isLocal: true,
  *diagnose({ writers }) {
    for (const { owner, path, values } of writers) {
      const format = formatOf(asText(values.format));
      const mode = modeOf(values);
      if (!isKeyed(mode) || !format?.modes.length || format.modes.includes(mode)) continue;
      const fixes = FORMATS.filter(isSparkTable).map(({ format: name }) =>
        setValue(`Change the format to ${name}`, { owner, path: [...path, 'format'] }, name),
      );
      const message = `${format.title} cannot ${mode === 'merge' ? 'merge' : 'keep a history'}. Use ${listed(formatsWith(mode), 'or')}, or another mode.`;
      yield {
        owner,
        path: [...path, 'mode'],
        message,
        fixes,
        explains: [
          [...path, 'merge_keys'],
          [...path, 'sequence_by'],
        ],
      };
    }
  },
};
