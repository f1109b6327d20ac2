/** Makes the script of a trace: the job's own, with the runtime's tracer around each node's code. */
import { entryOf } from '../catalog/catalog';
import { startsFlow } from '../catalog/ports';
import { mayNotRepeat } from '../codegen/plan';
import { isRepeatable } from '../codegen/repeatability';
import type { Inspection } from '../codegen/script';
import { batchEdits } from '../metamodel/column-edits';
import { nodePython, type NodeWriter } from '../metamodel/node-writer';
import type { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import type { JsonObject } from '../syntax/json';
import { call, chain, flat, list, literal, type Python } from '../syntax/python';
import { passageOf } from './passages';
import { overlookingMark } from './sql';

/** No node's variable starts with an underscore. */
const TRACER = '_tracer';

const OWN_ANNOTATE = '_jobgraph_trace_codes';

export interface TraceScope {
  where: string;
  /** The link at which the condition picks rows. By default it does at each source that has its columns. */
  from: string | undefined;
  /** The nodes that traced rows can reach, in the order of evaluation. */
  nodes: readonly JobNode[];
}

export function planTrace(graph: Graph, { where, from, nodes }: TraceScope): Inspection {
  const ids = new Set(nodes.map(({ id }) => id));
  const ends = nodes.filter((node) => !graph.consumersOf(node).some(({ id }) => ids.has(id))).map(({ id }) => id);
  const start = (node: string, rows: Python, feeding: readonly JobNode[]): Python => {
    // A source is read again for each count, so that a database need send only the rows that match.
    const isFickle =
      !isRepeatable(where, 'condition') || feeding.some((each) => each.type !== 'source' && mayNotRepeat(each));
    return call(`${TRACER}.start`, [node, rows], { repeatable: isFickle ? 'False' : undefined });
  };
  const first = graph.from(from);
  return {
    nodes: from === undefined ? ends : [from, ...ends],
    opening: chain(`${TRACER} = `, call('jg.Tracer', [literal(where)])),
    source: (node, read) => (first || !ids.has(node.id) ? read : start('node', read, [node])),
    statement: (link, frame) =>
      first && link === from
        ? chain(`${frame} = `, start(nodePython(link), frame, graph.upstreamOf([first])))
        : undefined,
    cut: (frame, python) => call(`${TRACER}.cut`, [frame, chain('lambda _rows: ', python('_rows'))]),
    rewrite(node, writer) {
      if (!ids.has(node.id) || startsFlow(node) || node.type === 'collect') return false;
      if (node.type !== 'destination') writeTraced(node, writer);
      return true;
    },
  };
}

function writeTraced(own: JobNode, writer: NodeWriter): void {
  // The codes of the broken rules are needed even where nothing takes the invalid rows, and then must not clash.
  const isUnlinked = own.type === 'check' && !writer.usesPort('invalid');
  const node = isUnlinked ? { ...own, values: { ...own.values, annotate: OWN_ANNOTATE } } : own;
  const transform = asFunction(node.values, writer, (sql) => sql);
  if (!transform) return;
  const { python, carrying, keepsStars } = passageOf(node, writer);
  const rewritten = asFunction({ ...node.values, ...carrying }, writer, keepsStars ? (sql) => sql : overlookingMark);
  const code = call(`${TRACER}.through`, [writer.node, python, list([...writer.inputs.values()]), transform.code], {
    rewritten: rewritten && flat(rewritten.code) !== flat(transform.code) ? rewritten.code : undefined,
    repeatable: mayNotRepeat(node) ? 'False' : undefined,
  });
  writer[transform.hasPorts ? 'assignPorts' : 'assign'](code);
}

/** A node's code as a lambda of its inputs. Undefined for a node that passes its rows on. */
function asFunction(
  values: JsonObject,
  writer: NodeWriter,
  adapt: (sql: string) => string,
): { code: Python; hasPorts: boolean } | undefined {
  const inputs = new Map([...writer.inputs.keys()].map((handle, index) => [handle, `_input_${index}`]));
  let result: ReturnType<typeof asFunction>;
  const give = (hasPorts: boolean) => (body: Python) => {
    result = { code: chain(`lambda ${[...inputs.values()].join(', ')}: `, body), hasPorts };
  };
  const entry = entryOf(String(values.type));
  const inner: NodeWriter = {
    ...writer,
    input: '_input_0',
    second: inputs.get('with') ?? '',
    inputs,
    sql: (text) => writer.sql(adapt(text)),
    selection: (text) => writer.selection(adapt(text)),
    usesPort: (port) => values.type === 'check' || writer.usesPort(port),
    repeatable: (condition) => (isRepeatable(condition, 'condition') ? undefined : 'False'),
    assign: give(false),
    assignPorts: give(true),
  };
  entry?.python?.(values, inner);
  const edits = entry?.edits?.(values, inner);
  if (edits) inner.assign(chain(inner.input, ...batchEdits(edits)));
  return result;
}
