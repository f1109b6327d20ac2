import { useMemo, type ReactElement } from 'react';
import type { JobComparison } from '../../core/diff/comparison';
import { summaryOf } from '../../core/diff/job-diff';
import { openComparedRequest, pickRefRequest } from '../../core/protocol/views';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { usePageStore } from '../editor/store';
import { ViewFlow } from '../editor/view-flow';
import { flowId, nodeIdOf } from '../job-state/elements';
import { Spinner } from '../run/notices';
import { ChangesPane } from './changes-pane';
import './compare.css';
import { DIFF_EDGE_TYPES, DIFF_NODE_TYPES, pictureOf, type DiffLink, type DiffNode } from './picture';
import { RowCounts, RowsPanel, useAreRowsStale } from './rows-panel';
import { cancelRows, compareRows, useCompare, type CompareState } from './store';

export function ComparePage(): ReactElement {
  const comparison = useCompare((state) => state.comparison);
  const failure = useCompare((state) => state.failure);
  return (
    <div className="editor compare">
      <Toolbar />
      {comparison && failure && (
        <div className="banner" role="alert">
          <Icon name="error" className="severity-error" /> {failure} This is the last version that could be read.
        </div>
      )}
      <main className="surface">
        {comparison ? (
          <BothVersions comparison={comparison} />
        ) : (
          <div className="view-message" role="status">
            {failure ? <p>{failure}</p> : <Spinner />}
          </div>
        )}
      </main>
      {comparison && <ChangesPane comparison={comparison} />}
      <RowsPanel />
    </div>
  );
}

function Toolbar(): ReactElement {
  const store = usePageStore<CompareState>();
  const { name, ref, comparison, underWay } = useCompare();
  return (
    <header className="toolbar">
      <h1 className="view-title">
        <Icon name="diff" /> {name}
      </h1>
      <span className="dim">against</span>
      <Button
        className="compare-ref"
        icon="git-branch"
        title="Compare with another ref"
        onClick={() => void store.host.ask(pickRefRequest, {})}
      >
        <span>{ref}</span>
        <Icon name="chevron-down" />
      </Button>
      {comparison && !comparison.commit.startsWith(ref) && <span className="dim">{comparison.commit.slice(0, 7)}</span>}
      <span className="toolbar-gap" />
      <Button
        look={underWay ? 'secondary' : 'primary'}
        icon={underWay ? 'debug-stop' : 'table'}
        title="Runs both versions on today’s data, and writes nothing"
        disabled={!comparison || comparison.missing === 'after'}
        onClick={() => (underWay ? cancelRows(store) : void compareRows(store))}
      >
        {underWay ? 'Cancel' : 'Compare Rows'}
      </Button>
    </header>
  );
}

function BothVersions({ comparison: { diff, ref, missing } }: { comparison: JobComparison }): ReactElement {
  const store = usePageStore<CompareState>();
  const selected = useCompare((state) => state.selected);
  const destinations = useCompare((state) => state.rows?.destinations);
  const isStale = useAreRowsStale();
  const drawn = useMemo(() => pictureOf(diff), [diff]);
  const nodes = drawn.nodes.map((node) => {
    const rows = isStale ? undefined : destinations?.find((each) => flowId(each.node) === node.id);
    return rows ? { ...node, data: { ...node.data, badge: <RowCounts rows={rows} /> } } : node;
  });
  const open = (id: string): void => {
    const isThere = diff.nodes.some(({ node, difference }) => node.id === id && difference !== 'removed');
    if (isThere) void store.host.ask(openComparedRequest, { node: id });
  };
  return (
    <ViewFlow<DiffNode, DiffLink>
      id="comparison"
      label={`The job against ${ref}: ${summaryOf(diff) || 'no change'}`}
      picture={{ ...drawn, nodes }}
      nodeTypes={DIFF_NODE_TYPES}
      edgeTypes={DIFF_EDGE_TYPES}
      scene={`${ref} ${missing} ${summaryOf(diff)}`}
      selected={selected === undefined ? undefined : flowId(selected)}
      onSelect={(id) => store.set({ selected: id === undefined ? undefined : nodeIdOf(id) })}
      onOpen={(id) => open(nodeIdOf(id))}
    />
  );
}
