import { readJob, type Param, type ParamType } from '../../job/job';
import { asObject } from '../../job/json';
import { PLACEHOLDER_NAME } from '../../job/placeholders';
import { respell } from '../fixes';
import type { Rule } from '../rule';
import type { LintedFile } from '../run-rules';
import { quoted } from '../spelling';

export const invalidParam: Rule<LintedFile> = {
  code: 'invalid-param',
  severity: 'error',
  help: 'A parameter’s name cannot be written in braces, or its default is not of its type.',
  fixHelp: 'Makes the name a valid one.',
  *check({ json }) {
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

// A run's values come as text from the command line, so text that reads as the type is as good as the type.
const FORMS: Record<Exclude<ParamType, 'list'>, [pattern: RegExp, advice: string]> = {
  string: [/^/, 'write one text.'],
  integer: [/^[-+]?\d+$/, 'write a whole number.'],
  number: [/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i, 'write a number such as 1.5.'],
  boolean: [/^(true|false)$/i, 'write true or false.'],
  date: [/^\d{4}-\d\d-\d\d$/, 'write a day such as 2026-01-31.'],
  timestamp: [
    /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?$/,
    'write a time such as 2026-01-31 23:59:00.',
  ],
};

function defaultFault({ type, default: value }: Param): string | undefined {
  if (type === undefined || value === undefined) return undefined;
  if (type === 'list') return Array.isArray(value) ? undefined : 'write a list such as ["a", "b"].';
  const [pattern, advice] = FORMS[type];
  if (typeof value === 'object' || !pattern.test(String(value))) return advice;
  return (type === 'date' || type === 'timestamp') && !isOnCalendar(String(value).slice(0, 10))
    ? 'there is no such day.'
    : undefined;
}

function isOnCalendar(day: string): boolean {
  const date = new Date(day);
  return !Number.isNaN(date.getTime()) && date.toISOString().startsWith(day);
}
