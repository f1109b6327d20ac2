/** Turns what Spark prints when it cannot start, or dies, into the cause and the next step. */
import { PlainError, type RunFailure } from '../run/failure';
import type { Cluster } from './clusters';

export const NEEDS_WINUTILS =
  "On Windows, Spark needs Hadoop's winutils.exe and hadoop.dll. Put them in a folder named bin, and point HADOOP_HOME at its parent.";

export function explainLaunchFailure(lines: readonly string[]): PlainError {
  const text = lines.join('\n');
  const jar = /unresolved dependency: ([^#\s]+)#([^;]+);([^:]+):|download failed: ([^#\s]+)#([^;]+);([^!]+)!/.exec(
    text,
  );
  if (jar) {
    const name = jar.slice(1).filter(Boolean).join(':');
    const mirror = 'Behind a company mirror, set jobgraph.spark.mavenMirror or JOBGRAPH_MAVEN_MIRROR.';
    return new PlainError('setup', `The jar ${name} could not be fetched. Check its name and the network. ${mirror}`);
  }
  const file = /FileNotFoundException: (?:Jar|File) (\S+) (?:not found|does not exist)/.exec(text)?.[1];
  if (file) return new PlainError('config', `Spark needs ${file}, which does not exist. Correct the path in configs.`);
  if (/Could not reserve enough space|Invalid maximum heap size|Too small maximum heap/.test(text)) {
    return new PlainError('config', 'Java cannot have the memory asked for. Correct spark.driver.memory, such as 4g.');
  }
  const cause = rootCause(lines) ?? lines.findLast((line) => /^\S/.test(line)) ?? 'it gave no reason';
  const ofComet = /The accelerator cannot load: (.+)/.exec(text)?.[1] ?? (/\bComet[A-Z]/.test(cause) && cause);
  if (ofComet) {
    const needs = 'It needs Spark 4.1 on Linux with glibc 2.30, and a temporary folder from which code may run.';
    const remedy = 'Correct that, or remove "accelerate" from the cluster in jobgraph.json.';
    return new PlainError('setup', `The accelerator cannot load: ${sentence(ofComet)} ${needs} ${remedy}`);
  }
  if (/HADOOP_HOME|winutils/.test(cause)) return new PlainError('setup', NEEDS_WINUTILS);
  return new PlainError('cluster', `Spark did not start: ${sentence(cause)} Check the cluster's configs and the log.`);
}

/** Of a Spark Connect server's first answer. `secret` names the profile's token. */
export function explainConnectFailure(message: string, address: string, secret: string | undefined): PlainError {
  const jar = /^ADD JAR (\S+): (.*)/.exec(message);
  if (jar) {
    const remedy = 'Correct it, or take it out of "packages" and install it on the server.';
    return new PlainError('config', `${address} did not take the jar ${jar[1]}: ${sentence(jar[2] ?? '')} ${remedy}`);
  }
  const setting = /\[CONFIG_NOT_AVAILABLE\S* Configuration (\S+)/.exec(message)?.[1];
  if (setting) {
    const remedy = 'Take it out of the cluster\'s "configs" in jobgraph.json.';
    return new PlainError('config', `${address} does not allow the setting ${setting}. ${remedy}`);
  }
  if (/UNAUTHENTICATED|PERMISSION_DENIED|Invalid (access )?token/i.test(message)) {
    return secret
      ? new PlainError('secret', `${address} refused the token. Give ${secret} a valid one.`, { secret })
      : new PlainError('config', `${address} wants a token. Add "token": "\${env:SPARK_TOKEN}" to the cluster.`);
  }
  if (/UNAVAILABLE|UNIMPLEMENTED|RETRIES_EXCEEDED/.test(message)) {
    if (secret && !/^sc:\/\/localhost(:|$)/.test(address)) return explainTokenWithoutTls(address);
    const remedy = 'Check the port in "url", and whether it needs ;use_ssl=true.';
    return new PlainError('cluster', `${address} is open but does not answer as a Spark Connect server. ${remedy}`);
  }
  if (/PACKAGE_NOT_INSTALLED|No module named/.test(message)) {
    const remedy = 'Run pip install "pyspark[connect]" in the Python that jobgraph.spark.python names.';
    return new PlainError('setup', `This Python lacks the Spark Connect client. ${remedy}`);
  }
  const cause = sentence(message.trim().split('\n')[0] ?? '');
  return new PlainError('config', `${address} refused the session: ${cause} Correct the cluster in jobgraph.json.`);
}

/** Spark's client sends a token in the clear only to the name `localhost`. */
function explainTokenWithoutTls(address: string): PlainError {
  const byName = address.replace(/^sc:\/\/(127\.0\.0\.1|\[::1\])(?=:|$)/, 'sc://localhost');
  const remedy =
    byName === address
      ? 'Give the server a certificate that this machine trusts, or reach it through a tunnel at sc://localhost.'
      : `If the server has no TLS, write ${byName} in "url".`;
  return new PlainError(
    'config',
    `A token needs TLS, and no Spark Connect server answers over TLS at ${address}. ${remedy}`,
  );
}

export function explainLostSpark(lines: readonly string[], address: string | undefined): PlainError {
  if (address) {
    const remedy = 'Check that the server is up, and what its destinations hold, then run again.';
    return new PlainError('cluster', `The connection to ${address} was lost during the run. ${remedy}`);
  }
  const again = 'Check what its destinations hold, then run again';
  const memory = 'raise spark.driver.memory in the configs of the cluster "local" in jobgraph.json';
  return lines.some((line) => line.includes('OutOfMemoryError'))
    ? new PlainError('cluster', `Spark ran out of memory and stopped. ${again} after you ${memory}.`)
    : new PlainError('cluster', `Spark stopped during the run. ${again}; if this repeats, ${memory}.`);
}

/** Where a job failed for want of a class, says how its cluster gets one. `packages` are the job's connectors. */
export function withJarAdvice(failure: RunFailure, { name, profile }: Cluster, packages: string[]): RunFailure {
  const text = `${failure.condition} ${failure.message}`;
  const lacksClass =
    /DATA_SOURCE_NOT_FOUND|ClassNotFound|NoClassDefFound|No suitable driver|No FileSystem for scheme|Class \S+ not found/;
  if (failure.kind !== 'job' || !lacksClass.test(text)) return failure;
  const advice =
    profile.type === 'connect'
      ? `Start the server of "${name}" with the missing jar${packages.length > 0 ? `. This job uses ${packages.join(', ')}` : ''}.`
      : `Add the missing jar's Maven coordinates to "packages" of the cluster "${name}" in jobgraph.json.`;
  return { ...failure, message: `${failure.message}\n${advice}` };
}

/** The message of the innermost exception in a log. */
export function rootCause(lines: readonly string[]): string | undefined {
  const pattern = /^(?:Exception in thread "[^"]*" |Caused by: |: )?(?:[\w$]+\.)*[\w$]*(?:Exception|Error): (.+)/;
  return lines.map((line) => pattern.exec(line)?.[1]).findLast(Boolean);
}

export function sentence(text: string): string {
  return text.trim().replace(/[.:]*$/, '.');
}
