import { readJob, type Param, type ParamType } from '../../model/job';
import { asObject, asText } from '../../syntax/json';
import { isDay, readsAs } from '../../model/param-text';
import { PLACEHOLDER_NAME } from '../../syntax/placeholders';
import { respell } from '../framework/fixes';
import type { Diagnostic } from '../framework/diagnostic';
import type { LintedFile } from '../framework/run-diagnostics';
import { quoted } from '../../text/spelling';

export const invalidParam: Diagnostic<LintedFile> = {
  code: 'invalid-param',
  severity: 'error',
  help: 'A parameter’s name cannot be written in braces, or its default is not of its type.',
  fixHelp: 'Makes the name a valid one.',
  *diagnose({ json }) {
    for (const param of readJob({ params: asObject(json.value).params }).params) {
      const place = { path: ['params', param.name], inKey: true };
      if (!PLACEHOLDER_NAME.test(param.name)) {
        const name = param.name
          .normalize('NFD')
          .replace(/[\p{M}{}]/gu, '')
          .replace(/\W+|^(?=\d)/g, '_');
        const message = `${quoted(param.name)} cannot be a parameter’s name: use only ASCII letters, digits and _, and no digit first.`;
        yield { ...place, message, fixes: respell(place, name ? [name] : []) };
      }
      const fault = defaultFault(param);
      if (fault)
        yield { path: [...place.path, 'default'], message: `This default is not of the type ${param.type}: ${fault}` };
    }
  },
};

const ADVICE: Record<ParamType, string> = {
  string: 'write one text.',
  integer: 'write a whole number.',
  number: 'write a number such as 1.5.',
  boolean: 'write true or false.',
  date: 'write a day such as 2026-01-31.',
  timestamp: 'write a time such as 2026-01-31 23:59:00.',
  list: 'write a list such as ["a", "b"].',
};

function defaultFault({ type, default: value }: Param): string | undefined {
  if (type === undefined || value === undefined) return undefined;
  // A run's values come as text from the command line, so text that reads as the type is as good as the type.
  const fits = type === 'list' ? Array.isArray(value) : typeof value !== 'object' && readsAs(type, String(value));
  if (fits) return undefined;
  const day = type === 'date' || type === 'timestamp' ? /^\d{4}-\d\d-\d\d/.exec(asText(value))?.[0] : undefined;
  return day && !isDay(day) ? 'there is no such day.' : ADVICE[type];
}
