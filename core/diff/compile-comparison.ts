/** One script that builds two versions of a job in one session, writes nothing, and compares their destinations. */
import { mergeNeeds } from '../clusters/start-configs';
import { compileToPySpark } from '../codegen/compile';
import { RUNTIME_PACKAGE } from '../codegen/runtime';
import type { Inspection, Script } from '../codegen/script';
import { nodePython, type ValueWriter } from '../metamodel/node-writer';
import { Graph } from '../model/graph';
import type { Job, JobNode } from '../model/job';
import { relinked } from '../model/links';
import { compileInWarehouse, type PipelineEnvironment } from '../pipeline/compile-step';
import { asText, asTexts, type JsonObject } from '../syntax/json';
import { call, chain, layOut, literal, quote, type Python } from '../syntax/python';
import { DEFAULT_SAMPLES, type DataOptions } from './comparison';
import { sharingOf, type Sharing } from './shared-nodes';

/** Opens the ids of the old version's nodes, so that a failure says whose it is. */
export const OLD_NODE = 'before:';

export interface ComparedJob {
  job: Job;
  home: PipelineEnvironment | undefined;
}

export interface CompiledComparison extends Pick<Sharing, 'unrepeatable'> {
  script: Script;
  /** Both versions as one job, which knows their parameters, their secrets and the nodes that a failure may name. */
  job: Job;
}

export function compileComparison(before: ComparedJob, after: ComparedJob, options: DataOptions): CompiledComparison {
  const { links, unrepeatable } = sharingOf(before.job, after.job);
  const old = { ...before.job, nodes: before.job.nodes.map(asOld) };
  const scripts = [compileVersion({ ...before, job: old }, OLD_NODE, links), compileVersion(after, '', links)];
  const entry = call(
    'jg.compare_versions',
    scripts.map(({ text }) => quote(text)),
    {
      key: literal(options.key ?? []),
      keys: literal(options.keys ?? {}),
      ignore: literal(options.ignore ?? []),
      samples: literal(options.samples ?? DEFAULT_SAMPLES),
    },
  );
  const lines = ['import sys', `import ${RUNTIME_PACKAGE} as jg`, ...layOut(call('sys.exit', [entry]), '')];
  const ofBoth = (items: (script: Script) => string[] | undefined): string[] => [
    ...new Set(scripts.flatMap((script) => items(script) ?? [])),
  ];
  const script = {
    text: `${lines.join('\n')}\n`,
    packages: { spark4: ofBoth(({ packages }) => packages.spark4), spark3: ofBoth(({ packages }) => packages.spark3) },
    pythonLibraries: ofBoth(({ pythonLibraries }) => pythonLibraries),
    startConfigs: mergeNeeds(...scripts.map(({ startConfigs }) => ({ configs: startConfigs }))).configs,
    environment: ofBoth(({ environment }) => environment),
  };
  const job = {
    ...after.job,
    params: [...old.params, ...after.job.params],
    configs: { ...old.configs, ...after.job.configs },
    nodes: [...old.nodes, ...after.job.nodes],
  };
  return { script, job, unrepeatable };
}

const asOld = (node: JobNode): JobNode => ({
  ...relinked(node, ({ from }) => OLD_NODE + from),
  id: OLD_NODE + node.id,
  includedBy: node.includedBy && OLD_NODE + node.includedBy,
});

/** The script finds `COMPARISON` among its globals. */
function compileVersion({ job, home }: ComparedJob, prefix: string, shared: Sharing['links']): Script {
  const graph = new Graph(job.nodes);
  const inspect: Inspection = {
    nodes: [...[...shared.keys()].map((link) => prefix + link), ...graph.destinations.map(({ id }) => id)],
    statement(link, frame, writer) {
      const [name, node] = [link.slice(prefix.length), graph.from(link)];
      const subject = [nodePython(node?.id ?? link), quote(name), frame];
      if (node?.type === 'destination') return call('COMPARISON.add', subject, pairingOf(node.values, writer));
      return chain(`${frame} = `, call('COMPARISON.shared', subject, { varies: literal(shared.get(name)) }));
    },
  };
  return home ? compileInWarehouse(job, { inspect }, home) : compileToPySpark(job, { inspect });
}

const pairingOf = ({ merge_keys, sequence_by }: JsonObject, writer: ValueWriter): Record<string, Python> => ({
  merge_keys: writer.names(asTexts(merge_keys), { mayBeNone: true }),
  sequence_by: writer.name(asText(sequence_by)),
});
