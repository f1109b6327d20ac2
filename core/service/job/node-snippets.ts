import { entryOf, fieldsOf, PALETTE } from '../../catalog/catalog';
import type { PaletteItem } from '../../metamodel/entry';
import { freshId } from '../../model/ids';
import type { Job } from '../../model/job';
import { givesRows } from '../../diagnostics/context/links';
import type { Snippet } from '../file-model';
import { itemSnippet } from '../snippets';

/** A whole node for each item of the palette, fed by the node written above place `index`. */
export function nodeSnippets(job: Job, index: number): Snippet[] {
  const taken = new Set(job.nodes.map(({ id }) => id));
  const input = job.nodes.findLast((node) => node.index < index && givesRows(node))?.id ?? '';
  return PALETTE.map((item) => ({
    label: item.key.replace(':', ' '),
    kind: 'snippet',
    detail: item.title,
    help: item.help,
    snippet: nodeSnippet(item, freshId(item.idStem, taken), input),
  }));
}

function nodeSnippet({ values }: PaletteItem, id: string, input: string): string {
  const entry = entryOf(values.type);
  const asked = (entry?.validate?.(values) ?? [])
    .filter(({ code }) => code === 'required-field')
    .map(({ path }) => path[0]);
  return itemSnippet(fieldsOf(values), values, { id, input, with: '', text: '' }, asked);
}
