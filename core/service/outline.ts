import { propertyOf, treeAt } from '../syntax/json-document';
import { spanOfTree } from '../syntax/locate';
import type { OutlineItem } from './features';
import type { FileModel } from './file-model';
import { paramSummary } from './placeholder-completions';

const MAX_DETAIL_LENGTH = 120;

export function outlineOf(model: FileModel): OutlineItem[] {
  const { tree } = model.json;
  const declared = new Map(model.params.map((param) => [param.name, param]));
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
  const items = model.items.flatMap((item): OutlineItem[] => {
    const own = item.includedBy ? undefined : treeAt(tree, [model.listKey, item.index]);
    if (!own) return [];
    const detail = model.summaryOf(item).replace(/\s+/g, ' ').slice(0, MAX_DETAIL_LENGTH);
    const nameSpan = spanOfTree(treeAt(own, ['id']) ?? own);
    return [{ name: item.id.trim() || '(no id)', detail, kind: 'node', span: spanOfTree(own), nameSpan, children: [] }];
  });
  return Object.entries({ params, [model.listKey]: items }).flatMap(([name, children]): OutlineItem[] => {
    const property = propertyOf(tree, name);
    const key = property?.children?.[0];
    return property && key
      ? [{ name, detail: '', kind: 'group', span: spanOfTree(property), nameSpan: spanOfTree(key), children }]
      : [];
  });
}
