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
import { asList, asObject, asText, type JsonObject, type JsonPath } from '../syntax/json';
import { freeShift } from '../layout/spots';
import { copiesOf, nodesNamed, originOf, positionsOf, readClipboard } from './clipboard';
import type { OwnComments } from './comments';
import { excerptsOf, type Excerpt } from './excerpt';
import { freshId, idRefusal } from '../model/ids';
import type { NewNode, ValueIntent } from '../model/intent';
import {
  linkAt,
  linkTo,
  mainLinkOf,
  nameOfHandle,
  pathOfHandle,
  rewriteLinks,
  splitLink,
  type Handle,
  type Relink,
} from '../model/links';
import { JsonDraft } from './json-draft';
import { captureRefusal, linkRefusal } from './links';
import { movedTo } from './moved-paths';
import { Refusal } from './refusal';
import { followRuleCodes } from './rule-codes';
import { applyValueIntent } from './value-edits';

/** The text of a node that is being copied. */
interface Original {
  excerpt: Excerpt;
  comments: OwnComments;
}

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

  change(intent: ValueIntent): void {
    const base = intent.node === undefined ? [] : this.pathOf(intent.node);
    const path = [...base, ...intent.path];
    const nodeValues = (): JsonObject =>
      path[0] === 'nodes' && path.length > 2 ? asObject(this.json.get(path.slice(0, 2))) : {};
    const before = nodeValues();
    applyValueIntent(this.json, base, intent);
    followRuleCodes(this.json, before, nodeValues());
  }

  /** A transform is written under its input, so that the file reads in order. Destinations keep the order of adding. */
  add(nodes: readonly NewNode[], originals: readonly Original[] = []): void {
    const ids = asList(this.json.get(['nodes'])).map((values) => asText(asObject(values).id));
    if (ids.length + nodes.length > MAX_NODES) {
      throw new Refusal(`A job holds at most ${MAX_NODES.toLocaleString('en')} nodes. Split it into several.`);
    }
    const taken = new Set(ids);
    for (const [place, { values }] of nodes.entries()) {
      const id = asText(values.id);
      refuseIf(idRefusal(id, taken));
      const follows = values.type !== 'destination' && nodes.length === 1 && values.input;
      const index = (follows && ids.indexOf(splitLink(asText(follows), taken).id) + 1) || ids.length;
      this.json.insert(['nodes', index], values);
      const original = originals[place];
      if (original) {
        // A copy has its original's text, but for the id and links in which its values differ.
        this.json.spell(['nodes', index], original.excerpt);
        this.json.set(['nodes', index], values);
        this.json.comment(['nodes'], index, original.comments);
      }
      ids.splice(index, 0, id);
      taken.add(id);
      this.addedIds.push(id);
    }
    for (const { values, position } of nodes) if (position) this.place(asText(values.id), position);
  }

  /** Of two nodes with one id only the first goes. The second then has the id, with its position and the links to it. */
  delete(ids: readonly string[], heal: boolean): void {
    const graph = this.graph();
    const doomed = new Set(ids.flatMap((id) => graph.node(id) ?? []));
    const heirs = new Set(graph.nodes.filter((node) => !doomed.has(node)).map(({ id }) => id));
    const passedOn = new Map<string, string | undefined>();
    const survivor = (link: string | undefined): string | undefined => {
      const source = graph.from(link);
      return source && doomed.has(source) ? passedOn.get(link ?? '') : link;
    };
    for (const node of graph.order) {
      const main = mainLinkOf(node)?.from;
      if (heal && doomed.has(node) && graph.from(main)) passedOn.set(node.id, survivor(main));
    }
    for (const node of graph.nodes) {
      if (doomed.has(node) || !graph.inputsOf(node).some((input) => doomed.has(input))) continue;
      this.relink(node, ({ from }) => {
        const { id } = graph.from(from) ?? node;
        if (heirs.has(id) && id !== node.id) return from;
        return survivor(from) !== from && graph.from(survivor(from)) === node ? undefined : survivor(from);
      });
    }
    for (const node of graph.nodes.toReversed()) if (doomed.has(node)) this.json.remove(pathOf(node));
    for (const id of ids) if (!heirs.has(id)) this.json.remove(['layout', id]);
  }

  connect(from: string, to: string, handle: Handle): void {
    const graph = this.graph();
    refuseIf(linkRefusal(graph, from, to, handle));
    this.link(from, nodeOf(graph, to), handle);
  }

  disconnect(to: string, handle: Handle): void {
    const node = nodeOf(this.graph(), to);
    this.relink(node, (link) => (link.handle === handle ? undefined : link.from));
  }

  /** A node that is taken out of another chain leaves that chain whole. */
  splice(id: string, to: string, handle: Handle): void {
    const graph = this.graph();
    const node = nodeOf(graph, id);
    const from = linkAt(nodeOf(graph, to), handle);
    if (from === undefined) throw new Refusal(`Nothing is linked to "${to}" there.`);
    if (graph.from(from) === node) return;
    if (node.input !== undefined && node.input !== from) {
      for (const edge of graph.edgesFrom(node)) if (edge.from === id) this.link(node.input, edge.to, edge.handle);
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
    refuseIf(idRefusal(to, new Set(graph.nodes.map((node) => node.id))) ?? captureRefusal(graph, to));
    this.json.set([...pathOf(renamed), 'id'], to);
    for (const { source, to: consumer, handle, implied } of graph.edgesFrom(renamed)) {
      const link = linkTo(to, source.port);
      if (graph.node(link))
        throw new Refusal(
          `The link to its port would be "${link}", which is another node’s id. Choose a different one.`,
        );
      if (!implied) this.link(link, consumer, handle);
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
    this.addCopies(source, nodesNamed(source.job, ids), true);
  }

  paste(text: string, at: Position | undefined, uri: string | undefined): void {
    const source = readClipboard(text);
    if (!source) throw new Refusal('The clipboard holds no nodes. Copy some from a canvas or a job file first.');
    const excerptAt = excerptsOf(source);
    for (const path of source.job.params.map(({ name }) => ['params', name])) {
      if (this.json.get(path) !== undefined) continue;
      if (this.json.get(['params']) === undefined) this.json.set(['params'], {}, 'name');
      this.json.set(path, null);
      this.json.spell(path, excerptAt(path));
    }
    const origin = originOf(text);
    const nodes = source.job.nodes.map((node) =>
      origin && uri ? { ...node, values: movedTo(node.values, origin, uri) } : node,
    );
    this.addCopies(source, nodes, false, at);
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
    const sourceJson = new JsonDraft(source, {});
    this.add(
      copiesOf(originals, taken, keepOuterLinks),
      nodes.map((node) => ({
        excerpt: excerptAt(pathOf(node)),
        comments: sourceJson.commentsOf(['nodes'], node.index),
      })),
    );
  }

  /** An implied link rests on the order of evaluation, which an edit may change. */
  writeImpliedLinks(): void {
    const graph = this.graph();
    // A view may come from an included file, which is not read here.
    const firstInclude = graph.order.findIndex(({ type }) => type === 'include');
    for (const node of firstInclude < 0 ? graph.order : graph.order.slice(0, firstInclude)) {
      for (const { from, handle, implied } of node.links) if (implied) this.link(from, node, handle);
    }
  }

  /** Changes or removes each written link of a node. */
  relink(node: JobNode, relink: Relink): void {
    const before = asObject(this.json.get(pathOf(node)));
    const after = rewriteLinks(before, relink);
    for (const key of Object.keys(before).filter((name) => before[name] !== after[name])) {
      const value = after[key];
      if (value === undefined) this.json.remove([...pathOf(node), key]);
      else this.json.set([...pathOf(node), key], value);
    }
  }

  graph(): Graph {
    return new Graph(readJob({ nodes: this.json.get(['nodes']) }).nodes);
  }

  job(): Job {
    return readJob(asObject(this.json.get([])));
  }

  private link(from: string, to: JobNode, handle: Handle): void {
    const values = asObject(this.json.get(pathOf(to)));
    const path = handle === 'inputs' ? ['inputs', inputName(from, to)] : pathOfHandle(handle);
    const [key = ''] = path;
    const after = key !== 'input' && values.input !== undefined ? 'input' : 'type';
    if (key === 'with' && path.length > 1 && !Array.isArray(values.with))
      this.json.set([...pathOf(to), key], [asText(values.with)]);
    if (key === 'inputs' && values.inputs === undefined) this.json.set([...pathOf(to), key], {}, after);
    this.json.set([...pathOf(to), ...path], from, key === 'input' || key === 'with' ? after : undefined);
  }

  private place(id: string, [x, y]: Position): void {
    this.json.set(['layout', id], [Math.round(x) || 0, Math.round(y) || 0]);
  }
}

const pathOf = (node: JobNode): JsonPath => ['nodes', node.index];

/** A name that SQL and Python both take, and that none of the node's inputs has. */
function inputName(link: string, { values, links }: JobNode): string {
  const names = [
    ...Object.keys(asObject(values.inputs)),
    ...links.flatMap(({ handle }) => nameOfHandle(handle) ?? []),
    asText(values.view_name),
  ];
  const stem = link
    .toLowerCase()
    .replace(/\W+/g, '_')
    .replace(/^(?=\d)/, '_');
  return freshId(stem, new Set(names.map((name) => name.toLowerCase())));
}

function nodeOf(graph: Graph, id: string): JobNode {
  const node = graph.node(id);
  if (!node) throw new Refusal(`There is no node "${id}" any more.`);
  return node;
}

function refuseIf(reason: string | undefined): void {
  if (reason !== undefined) throw new Refusal(reason);
}
