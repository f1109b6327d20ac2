import type { Script } from '../../core/codegen/script';
import { EVENT_PREFIX } from '../../core/run/events';
import type { Outcome } from '../../core/run/sessions';
import type { Observer } from '../system/observer';
import type { Lease } from './lease';

const PROBE = `import json
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(1).collect()
print("${EVENT_PREFIX}" + json.dumps({"type": "started", "sparkVersion": spark.version}))
print("${EVENT_PREFIX}" + json.dumps({"type": "finished", "status": "succeeded", "seconds": 0}), flush=True)
`;

/** A script that needs no connector and no secret. */
export function plainScript(text: string): Script {
  return { text, packages: { spark4: [], spark3: [] }, startConfigs: {}, environment: [] };
}

/** Has a cluster compute one row, and releases it. */
export async function probe(lease: Lease, observer: Observer, needs: Partial<Script> = {}): Promise<Outcome> {
  const result = await lease.run({ ...plainScript(PROBE), ...needs }, {}, observer);
  const released = await lease.release(observer);
  const error = released.error ?? result.error;
  if (error) return { status: 'failed', error };
  if (result.status === 'cancelled') return { status: 'cancelled' };
  return {
    status: 'succeeded',
    message: `The cluster "${lease.cluster.name}" works. It runs Spark ${result.sparkVersion}.`,
  };
}
