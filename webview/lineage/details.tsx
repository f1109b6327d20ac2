/** The side pane: a column's trail, and all that is known of the selected table or job. */
import type { ReactElement } from 'react';
import type { ColumnRef } from '../../core/project/column-lineage';
import type { TableRuns } from '../../core/project/last-runs';
import type { GraphTable } from '../../core/project/project-graph';
import { openRunRequest } from '../../core/protocol/views';
import { STATUS_LOOKS, writtenText } from '../../core/run/wording';
import { Button, IconButton } from '../controls/button';
import { Icon } from '../controls/icon';
import { usePageStore } from '../editor/store';
import { Notice } from '../run/notices';
import { StatusIcon } from '../run/run-result';
import { Columns, lookOf, timeOf } from './cards';
import { Choices, vertexChoice, type Choice } from './choices';
import { nameOf, tableId, type Network, type Vertex } from './network';
import { centreOn, clearTrail, openNode, openVertex, useLineage, type LineageState, type Trail } from './store';

export function TrailDetails({ network, trail }: { network: Network; trail: Trail }): ReactElement {
  const store = usePageStore<LineageState>();
  const { upstream, downstream, trailEnds } = trail.lineage;
  const name = `${network.vertices.get(tableId(trail.table))?.name}.${trail.column}`;
  const choice = (ref: ColumnRef): Choice => {
    const unit = network.unitOf(ref);
    const place = unit?.kind === 'job' ? `${nameOf(unit)} › ${ref.node}` : ref.node;
    return { icon: 'go-to-file', title: ref.column, detail: place, choose: () => openNode(store, ref) };
  };
  return (
    <section className="lineage-section" aria-label={`The path of ${name}`}>
      <header>
        <Icon name="symbol-field" />
        <h2>{name}</h2>
        <IconButton icon="close" label="Clear the path" onClick={() => clearTrail(store)} />
      </header>
      {trailEnds.map((end) => (
        <Notice key={end} severity="info">
          {end}
        </Notice>
      ))}
      <Choices title="Comes from" choices={upstream.map(choice)} none="Outside the project, or it is not known." />
      <Choices title="Feeds" choices={downstream.map(choice)} none="Nothing that is known." />
    </section>
  );
}

export function VertexDetails({ network, vertex }: { network: Network; vertex: Vertex }): ReactElement {
  const store = usePageStore<LineageState>();
  const { id, name, table, above, below } = vertex;
  const { icon, tone, title } = lookOf(vertex);
  const choices = (ids: string[]): Choice[] =>
    ids.flatMap((other) => network.vertices.get(other) ?? []).map((other) => vertexChoice(store, other));
  return (
    <section className="lineage-section" aria-label={`${title} ${name}`}>
      <header className={`tone-${tone}`}>
        <Icon name={icon} className="tone-icon" />
        <h2>
          {name} <span className="dim">{table ? table.format : title}</span>
        </h2>
        <IconButton icon="target" label={`Focus on ${name}`} onClick={() => centreOn(store, id)} />
        <IconButton icon="go-to-file" label={`Open ${name}`} onClick={() => openVertex(store, id)} />
      </header>
      {table && above.length > 0 && <LastRun table={table} />}
      <Choices title={table ? 'Written by' : 'Reads'} choices={choices(above)} none="Nothing in this project." />
      <Choices title={table ? 'Read by' : 'Writes'} choices={choices(below)} none="Nothing in this project." />
      {table && (
        <>
          <h3>Columns</h3>
          <Columns table={table} columns={table.columns} isTabStop />
          {!table.complete && (
            <p className="dim">
              {table.trailEnd ?? 'Not all are known. Give its source a schema, or run Learn Columns from Spark.'}
            </p>
          )}
        </>
      )}
    </section>
  );
}

function LastRun({ table }: { table: GraphTable }): ReactElement {
  const store = usePageStore<LineageState>();
  const runs: TableRuns | undefined = useLineage((state) => state.runs[table.key]);
  if (!runs) return <p className="dim">The history has no run that writes it.</p>;
  const { last, lastWrite } = runs;
  const wrote = lastWrite?.written && writtenText(lastWrite.written);
  return (
    <>
      <h3>Last run</h3>
      <Button look="link" title="Open the run" onClick={() => void store.host.ask(openRunRequest, { run: last.run })}>
        <StatusIcon status={last.status} /> {STATUS_LOOKS[last.status].title}, {timeOf(last)}, on {last.cluster}
      </Button>
      {last.reason && <p className="lineage-reason">{last.reason}</p>}
      {last.written && wrote && <p>It wrote {wrote}.</p>}
      {!last.written && lastWrite && <p>The table was last written on {timeOf(lastWrite)}.</p>}
    </>
  );
}
