import type { FormatEntry } from '../metamodel/entry';
import { READ_AT_START } from '../clusters/start-configs';
import type { Job, JobNode } from '../model/job';
import { secretParamsOf } from '../params/secret-params';
import { findPlaceholders, splitPlaceholders } from '../syntax/placeholders';
import { openLoadsPython, type LoadUse } from './loads';
import { Names } from './names';
import type { ValueWriter } from '../metamodel/node-writer';
import { Plan } from './plan';
import { call, chain, dictionary, INDENT, layOut, list, literal, quote, text, type Python } from '../syntax/python';
import type { Inspection, Script } from './script';
import { scriptText } from './script-text';
import { ScriptValues } from './value-writer';
import { BuildWriter } from './write-build';

export interface CompileOptions {
  /** Has the script carry the runtime, below the job. */
  standalone?: boolean;
  inspect?: Inspection;
  /** For a test: what stands in for a source, and for the runtime's class of each place that a node writes. */
  standIns?: { source(node: JobNode): Python; target(node: JobNode): string };
  /** Without it a run loads and moves the state, and an inspection or a test reads whole sources. */
  load?: LoadUse;
  /** Statements that open `build`. */
  setUp?(values: ValueWriter): Python[];
}

/** Compiles a job that has no errors, with its includes expanded. Throws a `CompileError` where it still cannot. */
export function compileToPySpark(job: Job, options: CompileOptions = {}): Script {
  const names = new Names();
  const values = new ScriptValues(names, secretParamsOf(job));
  const writer = new BuildWriter(job, new Plan(job.nodes, options.inspect?.nodes), values, names, options);
  for (const statement of options.setUp?.(values) ?? []) writer.block.add(statement);
  const usesState = options.load !== undefined || !(options.inspect ?? options.standIns);
  const loads = usesState ? openLoadsPython(job, values, options.load) : undefined;
  if (loads) writer.block.add(loads);
  writer.write();

  const formats = [...values.formats];
  const packages = { spark4: packagesOf(formats, 'spark4'), spark3: packagesOf(formats, 'spark3') };
  const pythonLibraries = [...new Set(formats.flatMap((format) => format.pythonLibraries ?? []))];
  const startConfigs = startConfigsOf(formats);
  const bindings = [...values.params].map(([name, variable]) => `${INDENT}${variable} = run.params[${quote(name)}]`);
  const description = describeJob(job, values, packages, startConfigs);
  const functions = [
    ...['def describe() -> jg.Job:', ...layOut(chain('return ', description), INDENT), '', ''],
    ...['def build(run: jg.Run) -> None:', ...bindings, ...(bindings.length > 0 ? [''] : [])],
    ...(writer.block.lines.length > 0 ? writer.block.lines : [`${INDENT}pass`]),
  ].join('\n');
  return {
    text: scriptText({
      job,
      functions,
      pythonEntries: values.pythonEntries,
      pythonLibraries,
      hasParams: values.params.size > 0,
      standalone: options.standalone ?? false,
    }),
    packages,
    pythonLibraries,
    startConfigs: { ...startConfigs, ...ownStartConfigs(job, startConfigs) },
    environment: [...values.environment],
  };
}

function packagesOf(formats: FormatEntry[], line: 'spark4' | 'spark3'): string[] {
  return [...new Set(formats.flatMap((format) => format.packages?.[line] ?? []))];
}

/** Two formats that set one key, such as `spark.sql.extensions`, each add to its list. */
function startConfigsOf(formats: readonly FormatEntry[]): Record<string, string> {
  const lists = new Map<string, Set<string>>();
  for (const [key, value] of formats.flatMap((format) => Object.entries(format.startConfigs ?? {}))) {
    lists.set(key, (lists.get(key) ?? new Set<string>()).add(value));
  }
  return Object.fromEntries([...lists].map(([key, items]) => [key, [...items].join(',')]));
}

function ownStartConfigs(job: Job, ofFormats: Record<string, string>): Record<string, string> {
  const own = Object.entries(job.configs)
    .map(([key, value]): [string, string] => [key, String(value)])
    .filter(([key, value]) => READ_AT_START.test(key) && findPlaceholders(value).length === 0);
  const joined = (key: string, value: string): string =>
    [...new Set([ofFormats[key], ...value.split(',')])].filter(Boolean).join(',');
  return Object.fromEntries(
    own.map(([key, value]) => [key, key === 'spark.sql.extensions' ? joined(key, value) : value]),
  );
}

function describeJob(
  job: Job,
  values: ScriptValues,
  packages: Script['packages'],
  startConfigs: Script['startConfigs'],
): Python {
  const configs = Object.entries(job.configs).map(([key, value]): [string, Python] => [
    key,
    configPython(String(value), values),
  ]);
  const isSecret = secretParamsOf(job);
  const declared = new Map(job.params.map((param) => [param.name, param]));
  const params = [...new Set([...declared.keys(), ...values.params.keys()])].map((name) => {
    const { type, default: fallback, optional } = declared.get(name) ?? {};
    return call('jg.Param', [quote(name), ...(type ? [quote(type)] : [])], {
      default: fallback === undefined ? undefined : literal(fallback),
      required: fallback === undefined && (optional || !values.params.has(name)) ? 'False' : undefined,
      secret: isSecret(name) ? 'True' : undefined,
      in_path: values.paramsInPaths.has(name) ? 'True' : undefined,
    });
  });
  const versioned = call('jg.packages_for', [], { spark4: literal(packages.spark4), spark3: literal(packages.spark3) });
  return call('jg.Job', [], {
    name: literal(job.name || 'job'),
    app_name: job.appName ? literal(job.appName) : undefined,
    params: params.length > 0 ? list(params) : undefined,
    configs: configs.length > 0 ? dictionary(configs) : undefined,
    packages: packages.spark4.length + packages.spark3.length > 0 ? versioned : undefined,
    start_configs: Object.keys(startConfigs).length > 0 ? literal(startConfigs) : undefined,
  });
}

/** A setting is needed before `build` runs, so one with a placeholder is a function of the run. */
function configPython(value: string, values: ScriptValues): Python {
  const parts = splitPlaceholders(value).map((part) => {
    if (typeof part === 'string') return part;
    const code = values.codeOf(part);
    return { code: part.kind === 'param' ? `jg.plain_text(run.params['${part.name}'])` : code };
  });
  return findPlaceholders(value).length > 0 ? chain('lambda run: ', text(parts)) : text(parts);
}
