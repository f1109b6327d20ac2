import path from 'node:path';
import { explainConnectFailure, explainLaunchFailure } from '../../core/clusters/explain';
import { addressText } from '../config/addresses';
import { splitSecretConfigs, withRedaction, type Execution } from '../execution/execution';
import { secretNamesIn } from '../config/secrets';
import { pathOption } from '../setup/class-archive';
import { onAbort } from '../system/observer';
import { Host } from './host';
import type { SessionPlan } from './session-plan';
import { sparkEnvironment } from '../config/spark-environment';

const START_MS = 300_000;

export interface LiveSession {
  host: Host;
  plan: SessionPlan;
  sparkVersion: string;
  sparkUi: string | null;
}

/** `all` are the plan's settings, with its packages turned into jars. */
export async function startSession(
  plan: SessionPlan,
  all: Record<string, string>,
  javaOptions: string,
  execution: Execution,
): Promise<LiveSession> {
  const { cluster, secrets, settings, observer } = execution;
  const { url, needs } = plan;
  // Spark would put the accelerator's jar first, and the class-data archive serves only a path that begins as usual.
  const { 'spark.driver.defaultExtraClassPath': lastJar, ...others } = all;
  const { configs, secretConfigs } = splitSecretConfigs(others);
  const filledIn = secrets.expandValues(secretConfigs);
  const host = await Host.launch(plan.python, (folder) => ({
    ...sparkEnvironment(settings, plan.python, plan.pythonPackages),
    SPARK_LOCAL_IP: '127.0.0.1',
    SPARK_DIST_CLASSPATH: [process.env.SPARK_DIST_CLASSPATH, lastJar].filter(Boolean).join(path.delimiter) || undefined,
    // What the JVM leaves behind goes with the session's folder.
    SPARK_SUBMIT_OPTS: `${pathOption('-Djava.io.tmpdir', folder)} ${javaOptions}`,
  }));
  const lines: string[] = [];
  const asked = host.ask(
    {
      type: 'start',
      url: url ?? null,
      configs,
      secretConfigs: url ? filledIn : withRedaction(filledIn, configs),
      packages: needs.packages,
    },
    (line) => {
      lines.push(line);
      execution.onLine(line);
    },
  );
  const timer = setTimeout(() => host.kill(), START_MS);
  const reply = await asked.finally(onAbort(observer.signal, () => host.kill()));
  clearTimeout(timer);
  if (reply?.type === 'ready') return { host, plan, sparkVersion: reply.sparkVersion, sparkUi: reply.sparkUi };

  await host.stop();
  observer.signal?.throwIfAborted();
  const message = reply?.type === 'failed' ? reply.message : undefined;
  if (!url)
    throw explainLaunchFailure([
      ...(message ? [`Error: ${message}`] : []).flatMap((text) => text.split('\n')),
      ...lines,
    ]);
  const [token] = cluster.profile.type === 'connect' ? secretNamesIn(cluster.profile.token ?? '') : [];
  throw explainConnectFailure(message ?? lines.at(-1) ?? 'UNAVAILABLE', addressText(url), token);
}
