import { entryOf } from '../../catalog/catalog';
import type { Intent } from '../../model/intent';
import type { JobContext } from '../context/job-context';
import { linksOf } from '../context/links';
import { newNode } from '../context/new-nodes';
import type { Diagnostic } from '../framework/diagnostic';
import { startsFlow } from '../../catalog/ports';

export const noSource: Diagnostic<JobContext> = {
  code: 'no-source',
  severity: 'error',
  help: 'The job reads nothing. This is all that is reported of an empty file.',
  fixHelp: 'Adds a source and takes you to its path.',
  *diagnose({ written, json }) {
    if (written.nodes.some((node) => startsFlow(node) || !entryOf(node.type))) return;
    const source = newNode(json.job, 'source', { type: 'source', format: 'csv', path: '' });
    const { id } = source.values;
    const first = linksOf(written).find(({ handle, from }) => handle === 'input' && !from)?.owner;
    const intents: Intent[] = [{ kind: 'add', nodes: [source] }];
    if (first) intents.push({ kind: 'connect', from: id, to: first.id, handle: 'input' });
    const fix = { title: 'Add a source', intents, goTo: { node: id, path: ['path'] } };
    yield { path: ['nodes'], message: 'The job has no source. Add one to read some data.', fixes: [fix] };
  },
};
