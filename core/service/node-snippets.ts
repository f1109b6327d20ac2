import { entryOf, fieldsOf, PALETTE } from '../catalog/catalog';
import type { PaletteItem } from '../catalog/entry';
import { freshId } from '../edit/ids';
import { HANDLES } from '../edit/intent';
import type { Job } from '../job/job';
import { hasOutput } from '../lint/links';
import type { Completion } from './document-service';
import { inQuotes, valueSnippet } from './snippets';

/** A whole node for each item of the palette, fed by the node written above place `index`. */
export function nodeSnippets(job: Job, index: number): Omit<Completion, 'span'>[] {
  const taken = new Set(job.nodes.map(({ id }) => id));
  const input = job.nodes.findLast((node) => node.index < index && hasOutput(node))?.id ?? '';
  return PALETTE.map((item) => ({
    label: item.key.replace(':', ' '),
    kind: 'snippet',
    detail: item.title,
    help: item.help,
    snippet: nodeSnippet(item, freshId(item.idStem, taken), input),
  }));
}

function nodeSnippet({ values }: PaletteItem, id: string, input: string): string {
  const { type, ...preset } = values;
  const entry = entryOf(type);
  const fields = fieldsOf(values);
  const asked = (entry?.check?.(values) ?? [])
    .filter(({ code }) => code === 'required-field')
    .map(({ path }) => path[0]);
  let stop = 1;
  const members = [
    `"id": "\${1:${inQuotes(id)}}"`,
    `"type": "${type}"`,
    ...HANDLES.slice(0, entry?.inputs.length).map(
      (key) => `"${key}": "\${${++stop}:${key === 'input' ? inQuotes(input) : ''}}"`,
    ),
    ...Object.entries(preset).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`),
    ...Object.entries(fields)
      .filter(
        ([key, field]) => key !== 'id' && !(key in values) && (field.required || asked.includes(key) || key === 'text'),
      )
      .map(([key, field]) => `"${key}": ${valueSnippet(field.shape, ++stop, field)}`),
  ];
  return `{ ${members.join(', ')} }`;
}
