import { ENTRIES, entryOf } from '../../catalog/catalog';
import { formatOf } from '../../catalog/formats/formats';
import { RULES } from '../../catalog/rules/rules';
import type { JobNode } from '../../model/job';
import { respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Fix } from '../framework/problem';
import type { Diagnostic } from '../framework/diagnostic';
import { didYouMean, closestMatches, quoted } from '../../text/spelling';

/** What other tools call our types. */
const SYNONYMS = new Map(
  Object.entries({
    input: 'source',
    read: 'source',
    output: 'destination',
    write: 'destination',
    sink: 'destination',
    where: 'filter',
    aggregate: 'group_by',
    order_by: 'sort',
    union_all: 'concat',
    cache: 'checkpoint',
  }),
);

export const unknownType: Diagnostic<JobContext> = {
  code: 'unknown-type',
  severity: 'error',
  help: 'A node’s `type` is not in the catalog. Its other fields are not checked.',
  fixHelp: 'Changes it to the nearest type. The name of a rule or of a format becomes a node of that rule or format.',
  isLocal: true,
  *diagnose({ job }) {
    for (const owner of job.nodes.filter(({ type }) => type !== '' && !entryOf(type))) {
      const place = { owner, path: ['type'] };
      const synonym = SYNONYMS.get(owner.type.toLowerCase());
      const types = ENTRIES.map(({ type }) => type);
      const moved = moveToOwnField(owner);
      const meant = moved ? [] : synonym ? [synonym] : closestMatches(owner.type, types);
      const advice = didYouMean(meant, moved ? `${moved.title}.` : 'Pick one from the completions or the palette.');
      yield {
        ...place,
        message: `There is no node type ${quoted(owner.type)}.${advice}`,
        fixes: moved ? [moved] : respell(place, meant),
      };
    }
  },
};

function moveToOwnField({ id: node, type: name, input }: JobNode): Fix | undefined {
  const isRule = RULES.some(({ rule }) => rule === name);
  if (!isRule && !formatOf(name)) return undefined;
  const [type, key] = isRule ? ['rule', 'rule'] : [input ? 'destination' : 'source', 'format'];
  return {
    title: `Write it as "type": "${type}", "${key}": "${name}"`,
    intents: [
      { kind: 'set', node, path: ['type'], value: type },
      { kind: 'set', node, path: [key], value: name, after: input ? 'input' : 'type' },
    ],
  };
}
