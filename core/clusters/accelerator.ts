/** What `accelerate` asks of Spark's start: Apache DataFusion Comet, less whatever in it would change a row. */
import { PlainError } from '../run/failure';
import type { Cluster } from './clusters';

export const COMET_VERSION = '1.2.0';
const COMET_SPARK = '4.1';
export const COMET_ARTIFACT = `comet-spark-spark${COMET_SPARK}_2.13`;
export const COMET_PACKAGE = `org.apache.datafusion:${COMET_ARTIFACT}:${COMET_VERSION}`;

/** As Node.js names them. The jar has a native library for each. */
const PLATFORMS = ['linux x64', 'linux arm64'];

/** Their last digit can differ from Java's. */
const INEXACT_FUNCTIONS = `Log Log2 Log10 Log1p Logarithm Exp Expm1 Pow Cbrt Hypot Sin Cos Tan Cot Csc Sec
  Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh`.split(/\s+/);

/** The runtime's engine/accelerator.py turns off more, where a job's files or its time zone call for it. */
const SAME_ROWS = {
  ...Object.fromEntries(INEXACT_FUNCTIONS.map((name) => [`spark.comet.expression.${name}.enabled`, 'false'])),
  // A moving sum wraps round where Spark fails, and stays NaN once a NaN has left its frame.
  'spark.comet.exec.window.enabled': 'false',
  // Otherwise some functions tell -0.0 from 0.0.
  'spark.comet.exec.strictFloatingPoint': 'true',
  // It reads NULL for the nested fields of a migrated table.
  'spark.comet.scan.icebergNative.enabled': 'false',
  // Rows that Spark has read would lose their bytes that are not UTF-8.
  'spark.comet.shuffle.convertFromSparkPlan.enabled': 'false',
  'spark.comet.convert.broadcastBuildSide.enabled': 'false',
  'spark.comet.convert.oneRowRelation.enabled': 'false',
};

export const isAccelerated = ({ profile }: Cluster): boolean => profile.accelerate === true;

/** Spark's own operators then work off the heap too, so that memory is as large as the heap. */
export function cometConfigs(heap = '2g'): Record<string, string> {
  return {
    'spark.plugins': 'org.apache.spark.CometPlugin',
    'spark.shuffle.manager': 'org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager',
    'spark.memory.offHeap.enabled': 'true',
    'spark.memory.offHeap.size': heap.replace(/^\d+$/, '$&m'),
    // Otherwise it leaves all work to Spark in silence. The runtime goes by this too.
    'spark.comet.nativeLoadRequired': 'true',
    // Comet gains most in hash joins, which Spark otherwise never picks for partitions that prove to be small.
    'spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold': '64m',
    ...SAME_ROWS,
  };
}

/** `platform` is this machine's, where Spark will run on it. */
export function requireCometFits(cluster: string, sparkVersion: string, platform: string | undefined): void {
  const refusal = (cause: string, otherWay: string): PlainError =>
    new PlainError(
      'config',
      `${cause} Remove "accelerate" from the cluster "${cluster}" in jobgraph.json, or ${otherWay}.`,
    );
  if (platform && !PLATFORMS.includes(platform)) {
    const cause = `The accelerator runs only on Linux, on x64 or arm64, and this machine is ${platform}.`;
    throw refusal(cause, 'run Jobgraph in WSL or a Linux container');
  }
  if (!`${sparkVersion}.`.startsWith(`${COMET_SPARK}.`))
    throw refusal(
      `The accelerator needs Spark ${COMET_SPARK}, and this is ${sparkVersion}.`,
      `use Spark ${COMET_SPARK}`,
    );
}
