import { respell } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { didYouMean, closestMatches, quoted } from '../../text/spelling';
import type { PipelineContext } from '../model/lint-context';

export const unknownCluster: Diagnostic<PipelineContext> = {
  code: 'unknown-cluster',
  severity: 'error',
  help: 'The pipeline or a step names a cluster that `jobgraph.json` does not have.',
  fixHelp: 'Changes it to the nearest name.',
  *diagnose({ json: { pipeline }, steps, clusters }) {
    const names = clusters?.all.map(({ name }) => name);
    for (const owner of [undefined, ...steps]) {
      const { cluster } = owner ?? pipeline;
      if (!names || cluster === undefined || names.includes(cluster)) continue;
      const place = { owner, path: ['cluster'] };
      const meant = closestMatches(cluster, names);
      yield {
        ...place,
        message: `There is no cluster ${quoted(cluster)}.${didYouMean(meant, 'Add it to jobgraph.json.')}`,
        fixes: respell(place, meant),
      };
    }
  },
};
