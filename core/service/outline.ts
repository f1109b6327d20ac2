import { entryOf, titleOf } from '../catalog/catalog';
import type { JobDocument } from '../job/job';
import { propertyOf, treeAt } from '../job/json-document';
import { spanOfTree } from '../lint/locate';
import type { Lens, OutlineItem } from './document-service';
import { paramSummary } from './placeholder-completions';

export function outlineOf({ tree, job }: JobDocument): OutlineItem[] {
  const nodeTrees = treeAt(tree, ['nodes'])?.children ?? [];
  const declared = new Map(job.params.map((param) => [param.name, param]));
  const params = (treeAt(tree, ['params'])?.children ?? []).flatMap((property): OutlineItem[] => {
    const key = property.children?.[0];
    const param = key && declared.get(String(key.value));
    if (!param?.name.trim() || !key) return [];
    return [
      {
        name: param.name,
        detail: paramSummary(param),
        kind: 'param',
        span: spanOfTree(property),
        nameSpan: spanOfTree(key),
        children: [],
      },
    ];
  });
  const nodes = job.nodes.flatMap(({ index, id, type, values }): OutlineItem[] => {
    const own = nodeTrees[index];
    if (!own) return [];
    const detail = [titleOf(values), entryOf(type)?.summary(values)]
      .filter(Boolean)
      .join(': ')
      .replace(/\s+/g, ' ')
      .slice(0, 120);
    const nameSpan = spanOfTree(treeAt(own, ['id']) ?? own);
    return [{ name: id.trim() || '(no id)', detail, kind: 'node', span: spanOfTree(own), nameSpan, children: [] }];
  });
  return Object.entries({ params, nodes }).flatMap(([name, children]): OutlineItem[] => {
    const property = propertyOf(tree, name);
    const key = property?.children?.[0];
    return property && key
      ? [{ name, detail: '', kind: 'group', span: spanOfTree(property), nameSpan: spanOfTree(key), children }]
      : [];
  });
}

export function lensesOf({ tree, job, tooNew }: JobDocument): Lens[] {
  if (!tree || tooNew || job.nodes.length === 0) return [];
  const nodeTrees = treeAt(tree, ['nodes'])?.children ?? [];
  const previews = job.nodes.flatMap(({ index, id, type }): Lens[] => {
    const entry = entryOf(type);
    const offset = nodeTrees[index]?.offset;
    const hasRows = entry && (entry.hasOutput || entry.inputs.length > 0);
    if (offset === undefined || id === '' || !hasRows) return [];
    return [{ span: { offset, length: 1 }, title: 'Preview', command: 'jobgraph.previewNode', args: [id] }];
  });
  return [
    { span: { offset: tree.offset, length: 1 }, title: '$(play) Run', command: 'jobgraph.runJob', args: [] },
    ...previews,
  ];
}
