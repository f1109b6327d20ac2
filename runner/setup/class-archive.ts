/** The JVM's class-data archive of the embedded Spark, with which it starts in about half the time. */
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { delta } from '../../core/catalog/formats/tables';
import { RUNTIME_PACKAGE } from '../../core/codegen/runtime';
import type { Settings } from '../config/settings';
import { sparkEnvironment } from '../config/spark-environment';
import { confArguments } from '../config/spark-submit';
import { eitherSignal, notifyLog, notifyPhase, onAbort, type Observer } from '../system/observer';
import { killTree, startProcess } from '../system/processes';
import { supervisorIn, writeRuntime } from '../system/runtime-folder';
import { shortHash } from '../system/short-hash';
import { forgetInstall, installOnce, isInstalled } from './install-once';
import { sparkTool } from './jars';
import { findJava } from './prerequisites';
import { embeddedFolder } from './python-environment';

const REHEARSAL_MS = 240_000;

/** A JVM that cannot use an archive starts without it, and need not say so. */
const QUIETLY = '-Xlog:cds=off -Xlog:cds+dynamic=off';

/** An option for `SPARK_SUBMIT_OPTS`, which is split as a shell would split it. */
export const pathOption = (name: string, file: string): string => `"${name}=${file.replaceAll('\\', '/')}"`;

interface SparkStart {
  settings: Settings;
  python: string;
  /** Its `spark.jars`. */
  jars?: string;
}

/** `SPARK_SUBMIT_OPTS` for this start. The embedded Spark's archive is made first, once for each Java. */
export async function sparkJavaOptions(start: SparkStart, observer: Observer): Promise<string> {
  // Spark runs as well without one, as it must from a cache folder that cannot be written.
  const archive = start.settings.python ? undefined : await classArchive(start, observer).catch(() => undefined);
  observer.signal?.throwIfAborted();
  const ours = archive ? `${pathOption('-XX:SharedArchiveFile', archive)} ${QUIETLY}` : '';
  return `${ours} ${process.env.SPARK_SUBMIT_OPTS ?? ''}`;
}

async function classArchive(start: SparkStart, observer: Observer): Promise<string | undefined> {
  const java = await findJava(start.settings);
  const name = `classes-${shortHash([java.command, parseInt(java.version)])}`;
  const folder = path.join(embeddedFolder(start.settings), name);
  const [archive, madeBy] = [path.join(folder, 'spark.jsa'), path.join(folder, `java-${java.version}`)];
  if (isInstalled(folder) && !existsSync(madeBy)) await forgetInstall(folder);
  await installOnce(folder, observer, async () => {
    notifyPhase(observer, 'installing', 'Preparing Spark to start faster. This is done once');
    // A Java that cannot make one is not asked again.
    if (!(await rehearse(archive, start, observer))) await rm(archive, { force: true });
    await writeFile(madeBy, '');
  });
  return existsSync(archive) ? archive : undefined;
}

async function rehearse(archive: string, { settings, python, jars }: SparkStart, observer: Observer): Promise<boolean> {
  const options = confArguments({
    ...(jars?.includes('delta-spark') && { ...delta.startConfigs, 'spark.jars': jars }),
    'spark.master': 'local[2]',
    'spark.driver.host': '127.0.0.1',
    'spark.log.level': 'WARN',
    'spark.sql.shuffle.partitions': '2',
    'spark.databricks.delta.snapshotPartitions': '1',
  });
  const cwd = await mkdtemp(path.join(tmpdir(), 'jobgraph-session-'));
  await writeRuntime(cwd, { withHost: true });
  const script = path.join(cwd, RUNTIME_PACKAGE, 'host', 'rehearsal.py');
  const env = {
    ...sparkEnvironment(settings, python),
    // These would add folders to the class path, of which an archive may hold none.
    HADOOP_CONF_DIR: undefined,
    YARN_CONF_DIR: undefined,
    SPARK_DIST_CLASSPATH: undefined,
    SPARK_LOCAL_IP: '127.0.0.1',
    SPARK_SUBMIT_OPTS: `${pathOption('-XX:ArchiveClassesAtExit', archive)} ${QUIETLY} -XX:TieredStopAtLevel=1`,
  };
  const command = [python, supervisorIn(cwd), '--grace=0', ...sparkTool(python, 'spark-submit'), ...options, script];
  const { child, ended } = startProcess(command, { cwd, env, onLine: (line) => notifyLog(observer, line) });
  const giveUp = eitherSignal(AbortSignal.timeout(REHEARSAL_MS), observer.signal);
  const { code } = await ended.finally(onAbort(giveUp, () => killTree(child)));
  await rm(cwd, { recursive: true, force: true, maxRetries: 5 });
  observer.signal?.throwIfAborted();
  return code === 0;
}
