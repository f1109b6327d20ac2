import { Graph } from '../model/graph';
import {
  JOB_VERSION,
  MAX_NODES,
  parseJob,
  readJob,
  type Job,
  type JobDocument,
  type JobNode,
  type Position,
} from '../model/job';
import { asList, asObject, asText, type JsonPath } from '../syntax/json';
import { freeShift } from '../layout/spots';
import { copiesOf, positionsOf, readClipboard } from './clipboard';
import { excerptsOf, type Excerpt } from './excerpt';
import { idRefusal } from '../model/ids';
import { HANDLES, type Handle, type NewNode } from '../model/intent';
import { JsonDraft } from './json-draft';
import { linkRefusal } from './links';
import { Refusal } from './refusal';

/** A job file while its graph is being changed. */
export class JobDraft {
  readonly json: JsonDraft;
  readonly addedIds: string[] = [];

  constructor(text: string, name: string) {
    const parsed = parseJob(text);
    if (parsed.tooNew) throw new Refusal('A newer Jobgraph wrote this file. Update the extension to edit it.');
    this.json = new JsonDraft(parsed, { version: JOB_VERSION, name, nodes: [] });
  }

  pathOf(id: string): JsonPath {
    return pathOf(nodeOf(this.graph(), id));
  }

  /** A transform is written under its input, so that the file reads in order. Destinations keep the order of adding. */
  add(nodes: readonly NewNode[], excerpts: readonly Excerpt[] = []): void {
    const ids = asList(this.json.get(['nodes'])).map((values) => asText(asObject(values).id));
    if (ids.length + nodes.length > MAX_NODES) {
      throw new Refusal(`A job holds at most ${MAX_NODES.toLocaleString('en')} nodes. Split it into several.`);
    }
    const taken = new Set(ids);
    for (const [place, { values }] of nodes.entries()) {
      const id = asText(values.id);
      refuseIf(idRefusal(id, taken));
      const follows = values.type !== 'destination' && nodes.length === 1 && values.input;
      const index = (follows && ids.indexOf(asText(follows)) + 1) || ids.length;
      this.json.insert(['nodes', index], values);
      const excerpt = excerpts[place];
      if (excerpt) {
        // A copy has its original's text, but for the id and links in which its values differ.
        this.json.spell(['nodes', index], excerpt);
        this.json.set(['nodes', index], values);
      }
      ids.splice(index, 0, id);
      taken.add(id);
      this.addedIds.push(id);
    }
    for (const { values, position } of nodes) if (position) this.place(asText(values.id), position);
  }

  delete(ids: readonly string[], heal: boolean): void {
    const graph = this.graph();
    const doomed = new Set(ids);
    const survivors = new Map<JobNode | undefined, JobNode | undefined>();
    for (const node of graph.order) {
      survivors.set(node, doomed.has(node.id) ? survivors.get(graph.node(node.input)) : node);
    }
    for (const node of graph.nodes.filter(({ id }) => !doomed.has(id))) {
      for (const handle of HANDLES) {
        const input = graph.node(node[handle]);
        if (!input || !doomed.has(input.id)) continue;
        const survivor = heal ? survivors.get(input) : undefined;
        if (survivor && survivor !== node) this.link(survivor.id, node, handle);
        else this.json.remove([...pathOf(node), handle]);
      }
    }
    for (const node of graph.nodes.toReversed()) if (doomed.has(node.id)) this.json.remove(pathOf(node));
    for (const id of doomed) this.json.remove(['layout', id]);
  }

  connect(from: string, to: string, handle: Handle): void {
    const graph = this.graph();
    refuseIf(linkRefusal(graph, from, to, handle));
    this.link(from, nodeOf(graph, to), handle);
  }

  /** A node that is taken out of another chain leaves that chain whole. */
  splice(id: string, to: string, handle: Handle): void {
    const graph = this.graph();
    const node = nodeOf(graph, id);
    const from = nodeOf(graph, to)[handle];
    if (from === undefined) throw new Refusal(`Nothing is linked to "${to}" there.`);
    if (from === id) return;
    if (node.input !== undefined && node.input !== from) {
      for (const consumer of graph.consumersOf(node)) {
        for (const used of HANDLES) if (consumer[used] === id) this.link(node.input, consumer, used);
      }
    }
    this.connect(from, id, 'input');
    this.connect(id, to, handle);
  }

  move(positions: readonly (readonly [string, Position])[]): void {
    const graph = this.graph();
    for (const [id, position] of positions) if (graph.node(id)) this.place(id, position);
  }

  rename(id: string, to: string): void {
    const graph = this.graph();
    const renamed = nodeOf(graph, id);
    if (id === to) return;
    refuseIf(idRefusal(to, new Set(graph.nodes.map((node) => node.id))));
    this.json.set([...pathOf(renamed), 'id'], to);
    for (const node of graph.consumersOf(renamed)) {
      for (const handle of HANDLES) if (node[handle] === id) this.link(to, node, handle);
    }
    this.json.remove(['layout', to]);
    if (this.json.get(['layout', id]) !== undefined) this.json.renameKey(['layout', id], to);
  }

  mute(ids: readonly string[], muted: boolean): void {
    const graph = this.graph();
    for (const id of ids) {
      const path = [...pathOf(nodeOf(graph, id)), 'muted'];
      if (muted) this.json.set(path, true);
      else this.json.remove(path);
    }
  }

  duplicate(ids: readonly string[]): void {
    const source = parseJob(this.json.text());
    const chosen = new Set(ids);
    this.addCopies(
      source,
      source.job.nodes.filter(({ id }) => chosen.has(id)),
      true,
    );
  }

  paste(text: string, at: Position | undefined): void {
    const source = readClipboard(text);
    if (!source) throw new Refusal('The clipboard holds no nodes. Copy some from a canvas or a job file first.');
    const excerptAt = excerptsOf(source);
    for (const path of source.job.params.map(({ name }) => ['params', name])) {
      if (this.json.get(path) !== undefined) continue;
      if (this.json.get(['params']) === undefined) this.json.set(['params'], {}, 'name');
      this.json.set(path, null);
      this.json.spell(path, excerptAt(path));
    }
    this.addCopies(source, source.job.nodes, false, at);
  }

  private addCopies(source: JobDocument, nodes: readonly JobNode[], keepOuterLinks: boolean, at?: Position): void {
    const job = this.job();
    const positions = positionsOf(source.job);
    const spots = nodes.map(({ id }): Position => positions.get(id) ?? [0, 0]);
    const [dx, dy] = freeShift(spots, positionsOf(job).values(), at);
    const originals = nodes.map(({ values }, index): NewNode => {
      const [x, y] = spots[index] ?? [0, 0];
      return { values, position: [x + dx, y + dy] };
    });
    const taken = job.nodes.map(({ id }) => id);
    const excerptAt = excerptsOf(source);
    this.add(
      copiesOf(originals, taken, keepOuterLinks),
      nodes.map((node) => excerptAt(pathOf(node))),
    );
  }

  private link(from: string, to: JobNode, handle: Handle): void {
    const followsInput = handle === 'with' && this.json.get([...pathOf(to), 'input']) !== undefined;
    this.json.set([...pathOf(to), handle], from, followsInput ? 'input' : 'type');
  }

  private place(id: string, [x, y]: Position): void {
    this.json.set(['layout', id], [Math.round(x) || 0, Math.round(y) || 0]);
  }

  private job(): Job {
    return readJob(asObject(this.json.get([])));
  }

  private graph(): Graph {
    return new Graph(readJob({ nodes: this.json.get(['nodes']) }).nodes);
  }
}

const pathOf = (node: JobNode): JsonPath => ['nodes', node.index];

function nodeOf(graph: Graph, id: string): JobNode {
  const node = graph.node(id);
  if (!node) throw new Refusal(`There is no node "${id}" any more.`);
  return node;
}

function refuseIf(reason: string | undefined): void {
  if (reason !== undefined) throw new Refusal(reason);
}
