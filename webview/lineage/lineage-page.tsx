import { useMemo, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { counted } from '../../core/run/wording';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { Select, TextInput } from '../controls/inputs';
import { useSash } from '../editor/sash';
import { search } from '../editor/search';
import { usePageStore } from '../editor/store';
import { Notice, Spinner } from '../run/notices';
import { Choices, vertexChoice, type Choice } from './choices';
import { TrailDetails, VertexDetails } from './details';
import { LineageFlow } from './lineage-flow';
import './lineage.css';
import type { Network } from './network';
import { centreOn, drawnOf, fitsWhole, lightColumn, useLineage, type LineageState, type LineageStore } from './store';

const DEPTHS = { 1: '1 job away', 2: '2 jobs away', 3: '3 jobs away', Infinity: 'Any distance' };

export function LineagePage(): ReactElement {
  const store = usePageStore<LineageState>();
  const { network, centre, depth, trail, failure, omitted, query, selected } = useLineage();
  const [width, sash] = useSash({ label: 'Width of the details', edge: 'left', initial: 300, least: 220 });
  const pane = useRef<HTMLElement>(null);
  const drawn = useMemo(() => drawnOf({ network, centre, depth, trail }), [network, centre, depth, trail]);
  const findable = useMemo(() => (network ? findableIn(store, network) : []), [store, network]);
  const found = useMemo(() => (query.trim() ? matching(findable, query) : undefined), [findable, query]);
  if (!network || network.vertices.size === 0) {
    return (
      <main className="editor lineage-view view-message" role="status">
        {!network && !failure && <Spinner />}
        <p>{failure ?? (network ? 'This workspace has no job or pipeline yet.' : 'Indexing the workspace…')}</p>
      </main>
    );
  }

  const vertex = network.vertices.get(selected ?? '');
  const onSearchKey = ({ key }: KeyboardEvent): void => {
    if (key === 'Enter') found?.[0]?.choose();
    if (key === 'ArrowDown') pane.current?.querySelector<HTMLElement>('.lineage-choice')?.focus();
    if (key === 'Escape') store.set({ query: '' });
  };
  return (
    <div className="editor lineage-view">
      <header className="toolbar">
        <TextInput
          type="search"
          aria-label="Find a table, a job or a column"
          placeholder="Find a table, a job or a column"
          value={query}
          onChange={({ target }) => store.set({ query: target.value })}
          onKeyDown={onSearchKey}
        />
        <Scope network={network} drawn={drawn} />
      </header>
      <div className="lineage-notices" role="status">
        {failure && <Notice severity="error">{failure}</Notice>}
        {omitted > 0 && (
          <Notice severity="warning">
            This workspace is past the index’s limits, so {counted(omitted, 'file')} and their tables are missing here.
            Open a smaller folder to see them.
          </Notice>
        )}
      </div>
      <main className="surface">
        <LineageFlow network={network} drawn={drawn} />
      </main>
      <aside ref={pane} className="inspector-pane" aria-label="Details" style={{ width }}>
        <div className="inspector-scroll">
          {found && (
            <section className="lineage-section">
              <Choices title="Found" choices={found} none="Nothing has that name." />
            </section>
          )}
          {!found && trail && <TrailDetails network={network} trail={trail} />}
          {!found && vertex && <VertexDetails key={vertex.id} network={network} vertex={vertex} />}
          {!found && !vertex && !trail && (
            <p className="empty-note">
              Click a column to light its path. Select a card for its last run and its neighbours, or double-click to
              open it.
            </p>
          )}
        </div>
        {sash}
      </aside>
    </div>
  );
}

/** Says which part of the project is drawn, and changes it. */
function Scope({ network, drawn }: { network: Network; drawn: ReadonlySet<string> }): ReactElement {
  const store = usePageStore<LineageState>();
  const { centre, depth, trail } = useLineage();
  const [all, around] = [[...network.vertices.values()], network.vertices.get(centre ?? '')];
  const tables = all.filter(({ table }) => table).length;
  const whole = `${counted(all.length - tables, 'job')} and ${counted(tables, 'table')}`;
  const path = trail && [...trail.path.columns.keys()];
  const isPathAlone = path && [...drawn].every((id) => trail.path.columns.has(id));
  return (
    <>
      {around && (
        <>
          <span className="view-title">
            <Icon name="target" /> {around.name}
          </span>
          <Select
            aria-label="How far to show"
            value={depth}
            onChange={({ target }) => store.set({ depth: Number(target.value) })}
          >
            {Object.entries(DEPTHS).map(([value, title]) => (
              <option key={value} value={value}>
                {title}
              </option>
            ))}
          </Select>
          {fitsWhole(network) && <Button onClick={() => centreOn(store, undefined)}>Show All</Button>}
        </>
      )}
      <span className="toolbar-gap" />
      <span className="dim lineage-scope" role="status">
        {isPathAlone &&
          drawn.size < path.length &&
          `The nearest ${drawn.size} of the path’s ${path.length.toLocaleString('en')} cards. `}
        {drawn.size < all.length ? `${counted(drawn.size, 'card')}, of ${whole}` : whole}
      </span>
    </>
  );
}

type Findable = Choice & { keywords?: string; text: string };

/** Tables and jobs before columns, which also go by their table's name. */
function findableIn(store: LineageStore, { vertices }: Network): Findable[] {
  const all = [...vertices.values()];
  const columns = all.flatMap(({ table }) =>
    (table?.columns ?? []).map(({ name }) => ({
      icon: 'symbol-field',
      title: name,
      detail: table?.name ?? '',
      keywords: table?.name,
      choose: () => lightColumn(store, { table: table?.key ?? '', column: name }),
    })),
  );
  const choices: (Choice & { keywords?: string })[] = [...all.map((vertex) => vertexChoice(store, vertex)), ...columns];
  return choices.map((choice) => ({
    ...choice,
    text: `${choice.title} ${choice.keywords ?? ''}`.toLowerCase(),
    choose() {
      choice.choose();
      store.set({ query: '' });
      // The result that had the focus goes.
      document.querySelector<HTMLElement>('[type="search"]')?.focus();
    },
  }));
}

/** Ranking is slow for tens of thousands, so those that lack a word are dropped first. */
function matching(findable: Findable[], query: string): Findable[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return search(
    findable.filter(({ text }) => words.every((word) => text.includes(word))),
    query,
  );
}
