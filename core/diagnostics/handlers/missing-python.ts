import { sourceOf } from '../../analysis/python-calls';
import { MAX_PYTHON_BYTES } from '../../includes/python-files';
import { asText } from '../../syntax/json';
import { codeOnly, functionsIn } from '../../syntax/python-code';
import { closestMatches } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { respell } from '../framework/fixes';

export const missingPython: Diagnostic<JobContext> = {
  code: 'missing-python',
  severity: 'error',
  help: 'A `python` node names a file or a function that does not exist. The file is read, and never run.',
  fixHelp: 'Corrects the name. The node’s form can create the function.',
  isLocal: true,
  *diagnose(context) {
    const { job } = context;
    for (const owner of context.active('python')) {
      const [file, name] = [asText(owner.values.file), asText(owner.values.function)];
      const [files, source] = [job.python?.get(file), sourceOf(job, owner)];
      if (files?.isTooLarge) {
        const message = `${file} and the files that it imports hold more than ${MAX_PYTHON_BYTES / 1e6} MB. Make them a package, and add it to the cluster’s "python_packages".`;
        yield { owner, path: ['file'], message };
      } else if (files && source === undefined) {
        yield { owner, path: ['file'], message: `There is no file ${file}. The path starts at the job file’s folder.` };
      } else if (source !== undefined && /^[\p{L}\p{N}_]+$/u.test(name) && !mayBind(source, name)) {
        const names = functionsIn(source).map((each) => each.name);
        const fixes = respell({ owner, path: ['function'] }, closestMatches(name, names));
        yield {
          owner,
          path: ['function'],
          message: `${file} has no function ${name}. Create it, or pick another.`,
          fixes,
        };
      }
    }
  },
};

/** By a definition, an import or an assignment. */
function mayBind(source: string, name: string): boolean {
  const code = codeOnly(source);
  return /\bimport\s+\*/.test(code) || code.split(/[^\p{L}\p{N}_]+/u).includes(name);
}
