import { modeOf } from '../../catalog/io/destination';
import { formatOf } from '../../catalog/formats/formats';
import { asText } from '../../syntax/json';
import { respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { listed } from '../../text/spelling';

export const unsupportedMode: Diagnostic<JobContext> = {
  code: 'unsupported-mode',
  severity: 'error',
  help: 'The format cannot honour the `mode`, as Kafka cannot honour `ignore`.',
  fixHelp: 'Changes it to `append`, which every format has.',
  isLocal: true,
  *diagnose({ writers }) {
    for (const { owner, path, values } of writers) {
      const format = formatOf(asText(values.format));
      const mode = modeOf(values);
      if (!format?.modes.length || format.modes.includes(mode)) continue;
      const place = { owner, path: [...path, 'mode'] };
      const message = `${format.title} has no mode ${mode}. Use ${listed(format.modes, 'or')}.`;
      yield { ...place, message, fixes: respell(place, ['append']) };
    }
  },
};
