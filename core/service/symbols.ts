import { fieldsOf } from '../catalog/catalog';
import { shapedValues } from '../catalog/walk';
import { idRefusal } from '../edit/ids';
import { HANDLES } from '../edit/intent';
import { Graph } from '../job/graph';
import type { JobNode } from '../job/job';
import { asObject, type JsonPath } from '../job/json';
import { treeAt, type Span } from '../job/json-document';
import { findPlaceholders, PLACEHOLDER_NAME } from '../job/placeholders';
import type { CheckedJob } from '../lint/check-job';
import { FILE_FIELDS } from '../lint/file-fields';
import { endOf, spanOfWord } from '../lint/locate';
import { takesParams } from '../lint/placeholder-places';
import type { Word } from '../lint/problem';
import { variableOf, Variables } from '../lint/variables';
import type { Occurrences } from './document-service';

/** One place where a node's id, a parameter or a variable is named. */
export interface Mention {
  kind: 'node' | 'param' | 'variable';
  name: string;
  declares: boolean;
  /** The node that it is written in. */
  owner: JobNode | undefined;
  /** The name alone. There is none for a mention in an included file. */
  span: Span | undefined;
}

/** Muted nodes count, so that a rename leaves them right. */
export function mentionsIn({ document: parsed, job }: CheckedJob): Mention[] {
  const mentions: Mention[] = [];
  const nodeTrees = treeAt(parsed.tree, ['nodes'])?.children ?? [];
  const add = (
    mention: Omit<Mention, 'span'>,
    path: JsonPath,
    word: Word = { start: 0, end: mention.name.length },
  ): void => {
    const { owner } = mention;
    const tree = owner?.includedBy ? undefined : treeAt(owner ? nodeTrees[owner.index] : parsed.tree, path);
    if (mention.name !== '') mentions.push({ ...mention, span: tree && spanOfWord(parsed.text, tree, word) });
  };
  for (const [section, kind] of [
    ['params', 'param'],
    ['layout', 'node'],
  ] as const) {
    for (const property of treeAt(parsed.tree, [section])?.children ?? []) {
      const key = property.type === 'property' ? property.children?.[0] : undefined;
      if (!key) continue;
      const name = String(key.value);
      const span = spanOfWord(parsed.text, key, { start: 0, end: name.length });
      mentions.push({ kind, name, declares: kind === 'param', owner: undefined, span });
    }
  }
  for (const owner of parsed.job.nodes) {
    add({ kind: 'node', name: owner.id, declares: true, owner }, ['id']);
    for (const handle of HANDLES) add({ kind: 'node', name: owner[handle] ?? '', declares: false, owner }, [handle]);
  }
  for (const owner of [undefined, ...job.nodes]) {
    if (owner) add({ kind: 'variable', name: variableOf(owner), declares: true, owner }, ['as']);
    const shaped = owner
      ? shapedValues(fieldsOf(owner.values), owner.values)
      : shapedValues(FILE_FIELDS, { spark: asObject(parsed.value).spark });
    for (const { path, shape, value, isKey } of shaped) {
      if (typeof value !== 'string' || isKey || !takesParams(shape) || isInherited(owner, path, job.nodes)) continue;
      for (const { kind, name, start } of findPlaceholders(value)) {
        const nameStart = start + (kind === 'variable' ? 2 : 1);
        if (kind !== 'env')
          add({ kind, name, declares: false, owner }, path, { start: nameStart, end: nameStart + name.length });
      }
    }
  }
  return mentions;
}

/** An include's condition is copied onto its steps, but is written in the job. */
function isInherited(step: JobNode | undefined, path: JsonPath, nodes: readonly JobNode[]): boolean {
  if (!step?.includedBy || path[0] !== 'skip_if_false') return false;
  return nodes.find(({ id }) => id === step.includedBy)?.values.skip_if_false === step.values.skip_if_false;
}

export function mentionAt(mentions: readonly Mention[], offset: number): (Mention & { span: Span }) | undefined {
  return mentions.find(
    (mention): mention is Mention & { span: Span } =>
      !!mention.span && mention.span.offset <= offset && offset <= endOf(mention.span),
  );
}

export function occurrencesAt(mentions: readonly Mention[], offset: number): Occurrences | undefined {
  const current = mentionAt(mentions, offset);
  if (!current) return undefined;
  const ofKind = mentions.filter(({ kind }) => kind === current.kind);
  const same = ofKind.filter(({ name }) => name === current.name);
  const spans = (declares: boolean): Span[] =>
    same.flatMap((mention) => (mention.declares === declares && mention.span) || []);
  return {
    name: current.name,
    current: current.span,
    declarations: spans(true),
    uses: spans(false),
    refuseRename(newName) {
      const elsewhere = same.find(({ span }) => !span)?.owner?.includedBy;
      if (elsewhere)
        return `The file that "${elsewhere}" includes has this name too, and other jobs may share that file.`;
      if (newName === current.name) return undefined;
      const taken = new Set(ofKind.filter(({ declares }) => declares).map(({ name }) => name));
      if (current.kind === 'node') return idRefusal(newName, taken);
      if (!PLACEHOLDER_NAME.test(newName)) return 'Use only letters, digits and _, and do not start with a digit.';
      return taken.has(newName) ? `The name "${newName}" is taken.` : undefined;
    },
  };
}

/** The `collect` that a mention of a variable stands for. */
export function collectorOf({ job }: CheckedJob, { name, owner, declares }: Mention): JobNode | undefined {
  return declares ? owner : new Variables(new Graph(job.nodes)).collectorAt(name, owner);
}
