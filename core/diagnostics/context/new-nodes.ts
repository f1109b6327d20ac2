import { freshId } from '../../model/ids';
import type { Intent, NewNode } from '../../model/intent';
import { pathOfHandle } from '../../model/links';
import type { Job, JobNode } from '../../model/job';
import type { JsonObject } from '../../syntax/json';
import { spotAfter } from '../../layout/spots';
import type { Fix } from '../framework/problem';

export function newNode(
  job: Job,
  stem: string,
  values: JsonObject,
  after?: JobNode,
): NewNode & { values: { id: string } } {
  const id = freshId(stem, new Set(job.nodes.map((node) => node.id)));
  const isPlaced = after !== undefined && job.layout.has(after.id);
  return { values: { id, ...values }, position: isPlaced ? spotAfter(job.layout, after.id) : undefined };
}

export function addDestination(job: Job, after: JobNode): Fix {
  const node = newNode(job, 'output', { type: 'destination', input: after.id, format: 'parquet' }, after);
  const { id } = node.values;
  const values = { ...node.values, path: `out/${job.name.replace(/[^\w-]+/g, '_') || 'job'}_${id}` };
  return {
    title: `Add a destination after "${after.id}"`,
    intents: [{ kind: 'add', nodes: [{ ...node, values }] }],
    goTo: { node: id, path: ['path'] },
  };
}

/** Puts a checkpoint between an output of a node and all that it feeds. */
export function insertCheckpoint(job: Job, after: JobNode, link = after.id): Fix {
  const node = newNode(job, 'checkpoint', { type: 'checkpoint', input: link }, after);
  const relinks = job.nodes.flatMap((consumer) =>
    consumer.links
      .filter(({ from, implied }) => from === link && !implied)
      .map(({ handle }): Intent => ({
        kind: 'set',
        node: consumer.id,
        path: pathOfHandle(handle),
        value: node.values.id,
      })),
  );
  return { title: `Insert a checkpoint after "${link}"`, intents: [{ kind: 'add', nodes: [node] }, ...relinks] };
}
