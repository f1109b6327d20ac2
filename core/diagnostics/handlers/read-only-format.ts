import { formatOf } from '../../catalog/formats/formats';
import { asText } from '../../syntax/json';
import { respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';

export const readOnlyFormat: Diagnostic<JobContext> = {
  code: 'read-only-format',
  severity: 'error',
  help: 'A destination has a format that can only be read, such as `binary`.',
  fixHelp: 'Changes it to Parquet.',
  isLocal: true,
  *diagnose({ writers }) {
    for (const { owner, path, values } of writers) {
      const format = formatOf(asText(values.format));
      if (format?.modes.length !== 0) continue;
      const place = { owner, path: [...path, 'format'] };
      const message = `The format ${format.format} can only be read. Write another, such as parquet.`;
      yield { ...place, message, fixes: respell(place, ['parquet']), explains: [[...path, 'partition_by']] };
    }
  },
};
