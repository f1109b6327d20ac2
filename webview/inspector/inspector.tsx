import type { ReactElement } from 'react';
import { entryOf, fieldsOf, JOB_FIELDS } from '../../core/catalog/catalog';
import { ruleOf } from '../../core/catalog/rules/rules';
import { idRefusal } from '../../core/model/ids';
import type { JobNode } from '../../core/model/job';
import type { PathKind } from '../../core/protocol/fields';
import { focusDone, useEditor, useStore } from '../editor/store';
import { useJob, type JobState } from '../job-state/store';
import { Columns } from './columns';
import { useDocumentHost, useFocusPath, type EditedFile } from './document-host';
import { Form } from './form/form';
import { useForm } from './form/host';
import { NameBox } from './form/name-box';
import { problemsAt, type Slot } from './form/slot';
import { FunctionControl } from './function-control';
import './inspector.css';
import { SelectControl } from './select-control';
import { withTypedParams } from './settings-fields';
import { SortControl } from './sort-control';

const JOB_FILE: EditedFile = {
  listKey: 'nodes',
  ownKeys: ['$schema', 'version', 'nodes', 'layout'],
  settingsFields: withTypedParams(JOB_FIELDS),
  itemFields: fieldsOf,
};

/** The form of the selected node, or the job's settings where none is selected. */
export function Inspector(): ReactElement {
  const id = useEditor((state) => state.selection.nodes[0]);
  const node = useJob((state) => state.graph.node(id));
  // A renamed node keeps its form, and so the focus.
  const key = useEditor((state) => state.selection.key);
  return node ? <NodeForm key={key} node={node} /> : <SettingsForm />;
}

/** Spark writes folders. */
function pathKindsOf({ type }: JobNode): PathKind[] {
  if (type === 'source') return ['file', 'folder'];
  return type === 'include' || type === 'python' ? ['file'] : ['folder'];
}

function NodeForm({ node }: { node: JobNode }): ReactElement {
  const store = useStore<JobState>();
  const host = useDocumentHost(
    JOB_FILE,
    useJob((state) => state.document),
    node,
    pathKindsOf(node),
  );
  const entry = entryOf(node.type);
  const help = (node.type === 'rule' && ruleOf(node.values)?.help) || entry?.help;
  const isSort = node.type === 'sort';
  // The canvas has the links and the mute button, and a known type is the node's title.
  const hiddenKeys = ['input', 'with', ...(entry ? ['type'] : [])];
  if (!host.problems.some(({ path }) => path[0] === 'muted')) hiddenKeys.push('muted');
  if (isSort && !host.problems.some(({ path }) => path[0] === 'ascending')) hiddenKeys.push('ascending');
  return (
    <div className="inspector-body">
      <p className="inspector-help">{help ?? 'Jobgraph does not know this type of node. Its values are kept.'}</p>
      <Form
        host={host}
        fieldsOf={fieldsOf}
        hiddenKeys={hiddenKeys}
        customControls={{
          id: () => <IdBox node={node} />,
          ...(node.type === 'select' && { columns: (slot: Slot) => <SelectControl slot={slot} /> }),
          ...(node.type === 'python' && { function: (slot: Slot) => <FunctionControl slot={slot} node={node} /> }),
          ...(isSort && { columns: (slot: Slot) => <SortControl slot={slot} /> }),
        }}
        focusPath={useFocusPath(node.id)}
        onFocused={() => focusDone(store)}
      />
      <Columns node={node} />
    </div>
  );
}

function IdBox({ node }: { node: JobNode }): ReactElement {
  const store = useStore<JobState>();
  const { host } = useForm();
  const taken = { has: (id: string) => store.state.graph.node(id) !== undefined };
  return (
    <NameBox
      name={node.id}
      label="Id"
      problems={problemsAt(host, ['id'])}
      refusalOf={(id) => idRefusal(id, taken)}
      onRename={(to) => store.typeInto(`id of node ${node.index}`, to, { kind: 'rename', id: node.id, to })}
    />
  );
}

function SettingsForm(): ReactElement {
  const store = useStore<JobState>();
  const host = useDocumentHost(
    JOB_FILE,
    useJob((state) => state.document),
    undefined,
  );
  return (
    <div className="inspector-body">
      <Form
        host={host}
        fieldsOf={() => JOB_FILE.settingsFields}
        hiddenKeys={JOB_FILE.ownKeys}
        focusPath={useFocusPath(undefined)}
        onFocused={() => focusDone(store)}
      />
    </div>
  );
}
