import type { JobNode } from '../../core/job/job';
import { asObject, type JsonPath } from '../../core/job/json';
import { treeAt } from '../../core/job/json-document';
import {
  fieldCompletionsRequest,
  fieldProblemsRequest,
  pickPathRequest,
  type PathKind,
} from '../../core/protocol/fields';
import { ask } from '../editor/bridge';
import { useEditor } from '../editor/store';
import { edit, typeInto } from '../job/document';
import { applyFix } from '../job/fixes';
import { useJob } from '../job/store';
import { outlineOf, type FormHost } from './form/host';

/** Binds a form to a node of the open job, or without one to the job's settings. */
export function useJobHost(subject: JobNode | undefined): FormHost {
  const { text, tree, value } = useJob((state) => state.document);
  const readOnly = useEditor((state) => state.readOnly);
  const problems = useEditor((state) => state.problems);
  const node = subject?.id;
  const base: JsonPath = subject ? ['nodes', subject.index] : [];
  return {
    values: subject?.values ?? asObject(value),
    readOnly,
    // Problems of the graph as a whole are no setting's.
    problems: problems.filter((problem) => problem.node === node && (subject || isSetting(problem.path))),
    send: (...intents) => void edit(...intents.map((intent) => ({ ...intent, node }))),
    type: (box, typed, ...intents) =>
      void typeInto(`${node} ${box}`, typed, ...intents.map((intent) => ({ ...intent, node }))),
    outlineAt: (path) => outlineOf(text, treeAt(tree, [...base, ...path])),
    applyFix,
    completions: (path, typed, caret, inKey) => ask(fieldCompletionsRequest, { node, path, text: typed, caret, inKey }),
    draftProblems: (path, typed) => ask(fieldProblemsRequest, { node, path, value: typed }),
    pickPath: (kind) => ask(pickPathRequest, { kind }),
    pathKinds: pathKindsOf(subject),
  };
}

export const GRAPH_KEYS = ['version', 'nodes', 'layout', '$schema'];

const isSetting = ([key]: JsonPath): boolean => typeof key === 'string' && !GRAPH_KEYS.includes(key);

/** Spark writes folders. */
function pathKindsOf(node: JobNode | undefined): PathKind[] {
  if (node?.type === 'source') return ['file', 'folder'];
  return node?.type === 'include' ? ['file'] : ['folder'];
}
