import { setValue } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { listed } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';
import { readingField } from '../model/load-step';
import { paramsNeededBy } from '../model/step-params';

export const missingParam: Diagnostic<PipelineContext> = {
  code: 'missing-param',
  severity: 'warning',
  help: 'A step uses a parameter that has no default, and that neither the step, the pipeline nor the cluster gives. A run that does not give it stops before its first step.',
  fixHelp: 'Adds it to the step.',
  *diagnose({ json: { pipeline }, steps, clusters }) {
    for (const owner of steps) {
      const cluster = clusters?.all.find(
        ({ name }) => name === (owner.cluster ?? pipeline.cluster ?? clusters.defaultName),
      );
      // A scheduled run has nobody to ask.
      const declared = pipeline.params.filter((param) => !pipeline.schedule || param.default !== undefined);
      const given = [
        ...declared.map(({ name }) => name),
        ...Object.keys({ ...cluster?.profile.params, ...owner.params }),
      ];
      const isInEverySet = (name: string): boolean =>
        owner.forEach.length > 0 && owner.forEach.every((set) => name in set);
      const lacking = paramsNeededBy(owner).filter((name) => !given.includes(name) && !isInEverySet(name));
      if (lacking.length === 0) continue;
      yield {
        owner,
        path: [readingField(owner)],
        message: `${listed(
          lacking.map((name) => `{${name}}`),
          'and',
        )} would have no value. Give one in the step’s "params", or as a default in the pipeline’s.`,
        fixes: lacking.map((name) => ({
          ...setValue(`Give "${name}" a value on this step`, { owner, path: ['params', name] }, ''),
          goTo: { node: owner.id, path: ['params', name] },
        })),
      };
    }
  },
};
