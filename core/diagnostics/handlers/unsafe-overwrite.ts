import { formatOf } from '../../catalog/formats/formats';
import { modeOf } from '../../catalog/io/destination';
import { asText } from '../../syntax/json';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

// Any scheme but those whose renames are atomic, which the runtime lists in stores/atomic_folder.py.
const OBJECT_STORE = /^(?!(?:file|hdfs|viewfs|s?webhdfs):)[a-z][\w+.-]+:\//i;

export const unsafeOverwrite: Diagnostic<JobContext> = {
  code: 'unsafe-overwrite',
  severity: 'warning',
  help: 'Plain files on an object store cannot be replaced safely, so a run that finds some there is refused.',
  fixHelp: 'Changes the format to Delta, or sets `allow_unsafe_overwrite`.',
  isLocal: true,
  *diagnose({ writers }) {
    for (const { owner, path, values } of writers) {
      const replacesFiles = formatOf(asText(values.format))?.location === 'files' && modeOf(values) === 'overwrite';
      if (!replacesFiles || values.allow_unsafe_overwrite || !OBJECT_STORE.test(asText(values.path))) continue;
      const field = (name: string) => ({ owner, path: [...path, name] });
      yield {
        ...field('path'),
        message:
          'A crash while plain files are replaced on this store would lose them, so a run that would replace any is refused. Use Delta, or set "allow_unsafe_overwrite".',
        fixes: [
          setValue('Change the format to delta', field('format'), 'delta'),
          setValue('Accept the risk', field('allow_unsafe_overwrite'), true),
        ],
      };
    }
  },
};
