import { functionOf, namedParameters, namesPassed } from '../../analysis/python-calls';
import type { JobNode } from '../../model/job';
import type { PythonFunction } from '../../syntax/python-code';
import { closestMatches } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { removeValue, respell, setValue } from '../framework/fixes';

export const pythonArguments: Diagnostic<JobContext> = {
  code: 'python-arguments',
  severity: 'error',
  help: 'A `python` node passes other arguments than its function takes. A function with a decorator is not judged.',
  fixHelp: 'Renames, removes or adds the argument.',
  isLocal: true,
  *diagnose(context) {
    for (const owner of context.active('python')) {
      const called = functionOf(context.job, owner);
      if (called) yield* argumentReports(owner, called);
    }
  },
};

function* argumentReports(owner: JobNode, called: PythonFunction): Iterable<Report> {
  if (!called.parameters) return;
  const signature = `${called.name}(${called.signature})`;
  if (called.parameters.length === 0) {
    const message = `${signature} must take ${owner.input ? 'the input' : 'the Spark session'} first. Add a parameter for it.`;
    yield { owner, path: ['function'], message };
    return;
  }
  const passed = namesPassed(owner);
  const open = namedParameters(called).filter(({ name }) => !passed.some(([, given]) => given === name));
  const takesAny = called.parameters.some(({ name }) => name.startsWith('**'));
  const strays = passed.filter(([, given]) => !takesAny && !namedParameters(called).some(({ name }) => name === given));
  for (const [field, name] of strays) {
    const place = { owner, path: [field, name], inKey: true };
    const meant = closestMatches(
      name,
      open.map((each) => each.name),
    );
    const fixes = [...respell(place, meant), removeValue(`Remove "${name}"`, place)];
    yield { ...place, message: `${signature} takes no ${name}. Rename it, or add that parameter.`, fixes };
  }
  for (const { name } of strays.length > 0 ? [] : open.filter(({ hasDefault }) => !hasDefault)) {
    const path = ['args', name];
    const fixes = [{ ...setValue(`Add the argument "${name}"`, { owner, path }, ''), goTo: { node: owner.id, path } }];
    yield {
      owner,
      path: ['function'],
      message: `${signature} needs ${name}. Pass it as an argument or a named input.`,
      fixes,
    };
  }
}
