import type { Shape } from '../catalog/field';
import { Graph } from '../job/graph';
import type { Job, JobNode, Param } from '../job/job';
import { asText } from '../job/json';
import { findPlaceholders } from '../job/placeholders';
import { isRegexBracket, sqlSpots, takesParams, takesVariables } from '../lint/placeholder-places';
import { variableOf, Variables } from '../lint/variables';
import type { FieldCompletion } from '../protocol/language';

const OPENED = /(\$\{(?:env:)?|\{\{|<<|\{|<)([A-Za-z_]\w*)?$/;
const LONGEST_OPENING = 100;

/** What may follow `{`, `{{`, `<`, `<<` or `${` before the caret. Undefined where no placeholder is being typed. */
export function placeholderCompletions(
  job: Job,
  node: JobNode | undefined,
  shape: Shape,
  text: string,
  caret: number,
): FieldCompletion[] | undefined {
  const [typed, opener] = OPENED.exec(text.slice(Math.max(0, caret - LONGEST_OPENING), caret)) ?? [];
  if (typed === undefined || opener === undefined || !takesParams(shape)) return undefined;
  const start = caret - typed.length;
  if (isRegexBracket(text, start)) return undefined;
  const isAngled = opener.startsWith('<');
  if (isAngled && shape.kind === 'sql') {
    if (shape.grammar === 'type' || !['value', 'string'].includes(sqlSpots(text)(start).spot)) return undefined;
  }
  // The rest of the name, and the brackets that an editor closed by itself, are replaced too.
  const closers = `${isAngled ? '>' : '\\}'}{0,${opener === '{{' || opener === '<<' ? 2 : 1}}`;
  const end = caret + (new RegExp(`^\\w*${closers}`).exec(text.slice(caret, caret + LONGEST_OPENING))?.[0].length ?? 0);

  if (opener.startsWith('$')) return environmentNames(job).map((name) => environmentCompletion(name, start, end));
  if (opener.length === 1) {
    return job.params.map((param) => {
      const { name, description: help } = param;
      return {
        label: name,
        kind: 'param',
        text: `{${name}}`,
        filterText: opener + name,
        detail: paramSummary(param),
        help,
        start,
        end,
      };
    });
  }
  const collects = takesVariables(shape, node) ? new Variables(new Graph(job.nodes)).visibleAt(node) : [];
  return collects.map((collect) => {
    const name = variableOf(collect);
    const detail = `${asText(collect.values.column)}, collected by ${collect.includedBy ?? collect.id}`;
    return { label: name, kind: 'variable', text: `{{${name}}}`, filterText: opener + name, detail, start, end };
  });
}

export function paramSummary({ type, default: value }: Param): string {
  return `${type ?? 'parameter'}${value === undefined ? '' : ` = ${JSON.stringify(value)}`}`;
}

/** The names that the job uses already, then none, for a new one. The server's own environment is not for showing. */
function environmentNames(job: Job): string[] {
  const used = findPlaceholders(JSON.stringify([job.configs, job.nodes.map(({ values }) => values)]));
  return [...new Set(used.filter(({ kind }) => kind === 'env').map(({ name }) => name)), ''];
}

function environmentCompletion(name: string, start: number, end: number): FieldCompletion {
  const text = `\${env:${name}}`;
  const help = 'An environment variable, read where the job runs.';
  return {
    label: `env:${name || 'NAME'}`,
    kind: 'env',
    text,
    caret: name ? undefined : text.length - 1,
    filterText: text,
    help,
    start,
    end,
  };
}
