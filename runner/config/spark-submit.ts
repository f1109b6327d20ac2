/** A cluster's own spark-submit, the settings that it has by default, and the options that give it more. */
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { PlainError } from '../../core/run/failure';
import { holdsSecret } from '../../core/secrets/embedded-secrets';
import { findPrograms } from '../system/find-program';

type Configs = Record<string, string>;

/** Where EMR, Dataproc and Cloudera keep Spark's settings. */
const PACKAGED_CONF = '/etc/spark/conf';

/** A path starts at the folder of `jobgraph.json`, and a bare name is looked up in PATH. */
export function findSparkSubmit(program: string, folder: string): string | undefined {
  return findPrograms(program, program === path.basename(program) ? [] : [folder])[0];
}

/** The text of spark-defaults.conf. Undefined where `ownTool` is a wrapper, and nothing says where its Spark lies. */
export function readSparkDefaults(env: NodeJS.ProcessEnv, ownTool?: string): string | undefined {
  const above = ownTool && path.resolve(realpathSync(ownTool), '../..');
  const home = env.SPARK_HOME || (above && existsSync(path.join(above, 'jars')) && above);
  const packaged = ownTool && existsSync(PACKAGED_CONF) && PACKAGED_CONF;
  const folder = env.SPARK_CONF_DIR || (home && path.join(home, 'conf')) || packaged;
  if (!folder) return ownTool ? undefined : '';
  const file = path.join(folder, 'spark-defaults.conf');
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

export function parseSparkDefaults(text = ''): Configs {
  const settings = text.replace(/\\\r?\n\s*/g, '').matchAll(/^[ \t]*(spark\.[^\s=:]+)[ \t]*[=:]?(.*)/gm);
  return Object.fromEntries([...settings].map(([, key = '', value = '']) => [key, value.trim()]));
}

export function confArguments(configs: Configs): string[] {
  return Object.entries(configs).flatMap(([key, value]) => ['--conf', `${key}=${value}`]);
}

/**
 * The process list shows a command line, so a secret in plain text goes in `file`, which the caller removes. To name a
 * file of settings turns spark-defaults.conf off, so it repeats `defaults`.
 */
export async function confArgumentsWithoutSecrets(
  configs: Configs,
  file: string,
  defaults: string | undefined,
  sparkVersion = '',
): Promise<string[]> {
  const entries = Object.entries(configs);
  const secret = entries.filter(([key, value]) => holdsSecret(key, value) && !/^\$\{env\.\w+\}$/.test(value));
  const options = confArguments(Object.fromEntries(entries.filter((entry) => !secret.includes(entry))));
  if (!secret[0]) return options;
  if (defaults === undefined && sparkVersion.startsWith('3.')) {
    const cause = `${secret[0][0]} is a secret, and a file for it would hide this spark-submit's own settings.`;
    throw new PlainError('config', `${cause} Write \${env:NAME} in its place, or set SPARK_CONF_DIR.`);
  }
  const lines = secret.map((entry) => entry.map(escapeProperty).join('='));
  await writeFile(file, [defaults, '', ...lines, ''].join('\n'), { mode: 0o600 });
  return [...options, '--properties-file', file, ...(defaults === undefined ? ['--load-spark-defaults'] : [])];
}

const escapeProperty = (text: string): string =>
  text.replace(/[\\=:\s]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
