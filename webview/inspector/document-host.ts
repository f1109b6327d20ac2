import type { Fields, FieldsOf } from '../../core/metamodel/field';
import type { ValueIntent } from '../../core/model/intent';
import {
  fieldCompletionsRequest,
  fieldProblemsRequest,
  pickPathRequest,
  type PathKind,
} from '../../core/protocol/fields';
import { asList, asObject, type JsonObject, type JsonPath } from '../../core/syntax/json';
import { treeAt, type JsonDocument } from '../../core/syntax/json-document';
import { applyFix } from '../editor/fixes';
import { useEditor, useStore } from '../editor/store';
import { outlineOf, type FormHost } from './form/host';
import { paramUses, type FilePart } from './param-uses';

/** A kind of file that is a list of nodes or steps, and settings. */
export interface EditedFile {
  listKey: string;
  /** The top-level keys that are no settings. */
  ownKeys: readonly string[];
  settingsFields: Fields;
  itemFields: FieldsOf;
}

/** Binds a form to a node or step of the open file, or without one to the file's settings. */
export function useDocumentHost(
  file: EditedFile,
  { text, tree, value }: JsonDocument,
  item: { id: string; index: number; values: JsonObject } | undefined,
  pathKinds: readonly PathKind[] = ['folder'],
): FormHost {
  const store = useStore();
  const readOnly = useEditor((state) => state.readOnly);
  const problems = useEditor((state) => state.problems);
  const node = item?.id;
  const base: JsonPath = item ? [file.listKey, item.index] : [];
  const addressed = (intents: ValueIntent[]): ValueIntent[] => intents.map((intent) => ({ ...intent, node }));
  const isSetting = ([key]: JsonPath): boolean => typeof key === 'string' && !file.ownKeys.includes(key);
  return {
    values: item?.values ?? asObject(value),
    readOnly,
    problems: problems.filter((problem) => problem.node === node && (item || isSetting(problem.path))),
    send: (...intents) => store.edit(...addressed(intents)),
    type: (box, typed, ...intents) => store.typeInto(`${node} ${box}`, typed, ...addressed(intents)),
    outlineAt: (path) => outlineOf(text, treeAt(tree, [...base, ...path])),
    usesOf([key, name, ...deeper]) {
      if (item || key !== 'params' || deeper.length > 0) return undefined;
      return paramUses(String(name), partsTaking(String(name), file, asObject(value)));
    },
    applyFix: (fix) => applyFix(store, fix),
    completions: (path, typed, caret, inKey) =>
      store.host.ask(fieldCompletionsRequest, { node, path, text: typed, caret, inKey }),
    draftProblems: (path, typed) => store.host.ask(fieldProblemsRequest, { node, path, value: typed }),
    pickPath: (kind) => store.host.ask(pickPathRequest, { kind }),
    pathKinds,
  };
}

/** A step that gives a parameter its own value does not take the file's. */
function partsTaking(param: string, { listKey, settingsFields, itemFields }: EditedFile, root: JsonObject): FilePart[] {
  const items = asList(root[listKey])
    .map(asObject)
    .map((values, index) => ({ path: [listKey, index], fields: itemFields(values), values }))
    .filter(({ values }) => !Object.hasOwn(asObject(values.params), param));
  return [{ path: [], fields: settingsFields, values: root }, ...items];
}

/** The field that the editor wants focused in the form of this node, or of the settings. */
export function useFocusPath(node: string | undefined): JsonPath | undefined {
  return useEditor(({ focusRequest }) => (focusRequest?.node === node ? focusRequest?.path : undefined));
}
