import type { Intent } from '../../model/intent';
import type { JobDocument } from '../../model/job';
import { asObject } from '../../syntax/json';
import { findPlaceholders } from '../../syntax/placeholders';
import { replaceWord } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { isFilled } from '../../analysis/placeholder-places';
import type { Fix } from '../framework/problem';
import type { Diagnostic } from '../framework/diagnostic';
import { closestMatches } from '../../text/spelling';

export const undeclaredParam: Diagnostic<JobContext> = {
  code: 'undeclared-param',
  severity: 'warning',
  help: 'A `{name}` is not in `params`, so it has no default and every run must supply it. For the braces themselves write `{!name}`.',
  fixHelp: 'Declares it, changes it to the nearest parameter or to the variable of that name, or escapes it.',
  *diagnose({ bracketedTexts, paramNames, variables, json }) {
    for (const { owner, path, shape, value } of bracketedTexts.filter(isFilled)) {
      for (const { kind, name, ...word } of findPlaceholders(value)) {
        if (kind !== 'param' || paramNames.has(name)) continue;
        const meant = variables.collectorAt(name, owner)
          ? [`{{${name}}}`]
          : closestMatches(name, paramNames).map((other) => `{${other}}`);
        const change = (title: string, to: string) => replaceWord(title, { owner, path }, value, word, to);
        const fixes = [...meant.map((to) => change(`Change to ${to}`, to)), declareParam(json, name)];
        if (shape.kind === 'text' || /['"]/.test(value)) fixes.push(change('Keep the braces as text', `{!${name}}`));
        const advice = meant[0] ? `Did you mean ${meant[0]}?` : 'Add it to "params".';
        yield { owner, path, word, message: `The parameter {${name}} is not declared. ${advice}`, fixes };
      }
    }
  },
};

/** It gets no type, and so takes that of its value, as it did while undeclared. */
function declareParam(json: JobDocument, name: string): Fix {
  const { params, name: jobName } = asObject(json.value);
  const after = jobName === undefined ? 'version' : 'name';
  const section: Intent[] = params === undefined ? [{ kind: 'set', path: ['params'], value: {}, after }] : [];
  return {
    title: `Declare the parameter "${name}"`,
    intents: [...section, { kind: 'set', path: ['params', name], value: {} }],
  };
}
