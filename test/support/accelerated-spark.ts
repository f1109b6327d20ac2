/** A warm Spark with `accelerate`. */
import type { Cluster } from '../../core/clusters/clusters';
import { Runner } from '../../runner/runner';
import { scratchFolder } from './scratch';
import { TEST_CONNECTORS, TINY_DATA_CONFIGS } from './servers';
import { python } from './spark';

const runner = new Runner({
  local: { connectors: TEST_CONNECTORS, configs: { ...TINY_DATA_CONFIGS, 'spark.sql.warehouse.dir': scratchFolder() } },
  idleMinutes: 0,
});
const cluster: Cluster = { name: 'local', profile: { type: 'local', accelerate: true }, folder: '.' };

/** Options for `runJob`, `python` and `readRows`. */
export const ACCELERATED = { spark: { runner, cluster } };

let lastQuery = -1;

/** Comet's operators in the queries that have run since the last call, as Spark itself has recorded them. */
export async function nativeOperators(): Promise<string[]> {
  const code = `
    import re
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    queries = spark._jsparkSession.sharedState().statusStore().executionsList().reverseIterator()
    last, plans = args, ""
    while queries.hasNext() and (query := queries.next()).executionId() > args:
        last, plans = max(last, query.executionId()), plans + query.physicalPlanDescription()
    result = last, sorted(set(re.findall(r"\\bComet[A-Z]\\w+", plans)))
  `;
  const [last, operators] = await python<[number, string[]]>(code, { ...ACCELERATED, args: lastQuery });
  lastQuery = last;
  return operators;
}
