import { HANDLES, type Intent } from '../../model/intent';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import type { JobContext } from '../context/job-context';
import { isMuted } from '../../analysis/muted';
import type { Fix } from '../framework/problem';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';

export const rulePlacement: Diagnostic<JobContext> = {
  code: 'rule-placement',
  severity: 'error',
  help: 'Rules must sit in one unbroken run on the trunk, the steps that every destination shares. A `quality_gate` checks rows anywhere else.',
  fixHelp: 'Moves the rule to the end of the run, or turns it into a quality gate.',
  *diagnose({ written, isWhole, live }) {
    const trunk = written.trunk.filter((node) => !isMuted(node));
    if (!isWhole || trunk.length === 0) return;
    const start = trunk.findIndex(({ type }) => type === 'rule');
    const end = trunk.findIndex(({ type }, index) => index > start && type !== 'rule');
    const run = start < 0 ? [] : trunk.slice(start, end < 0 ? undefined : end);
    const [inRun, onTrunk] = [new Set(run), new Set(trunk)];
    const liveIds = new Set(live.map(({ id }) => id));
    for (const owner of written.nodes) {
      if (owner.type !== 'rule' || isMuted(owner) || inRun.has(owner) || !liveIds.has(owner.id)) continue;
      const message = onTrunk.has(owner)
        ? `The step ${quoted(trunk[end]?.id ?? '')} separates this rule from those before it. Keep rules together, or use a quality gate here.`
        : 'A rule must lie on the trunk, which every destination shares. Move it there, or use a quality gate here.';
      const anchor = run.at(-1) ?? trunk.at(-1);
      yield {
        owner,
        path: [],
        message,
        fixes: [...(anchor ? [moveAfter(written, owner, anchor)] : []), toGate(owner)],
      };
    }
  },
};

function moveAfter(graph: Graph, rule: JobNode, anchor: JobNode): Fix {
  const links = (from: JobNode): [JobNode, string][] =>
    graph
      .consumersOf(from)
      .flatMap((node) => HANDLES.filter((key) => node[key] === from.id).map((key): [JobNode, string] => [node, key]));
  const link = (node: JobNode, handle: string, value: string): Intent => ({
    kind: 'set',
    node: node.id,
    path: [handle],
    value,
  });
  return {
    title: `Move it after "${anchor.id}"`,
    intents: [
      ...(rule.input === anchor.id ? [] : links(rule).map(([node, handle]) => link(node, handle, rule.input ?? ''))),
      ...links(anchor).map(([node, handle]) => link(node, handle, rule.id)),
      link(rule, 'input', anchor.id),
    ],
  };
}

function toGate({ id: node, values }: JobNode): Fix {
  const { id, type, input, label, comment, muted, ...rule } = values;
  return {
    title: 'Turn it into a quality gate, which stops the run if it fails',
    intents: [
      { kind: 'set', node, path: ['type'], value: 'quality_gate' },
      ...Object.keys(rule).map((key): Intent => ({ kind: 'remove', node, path: [key] })),
      { kind: 'set', node, path: ['rules'], value: [rule] },
    ],
  };
}
