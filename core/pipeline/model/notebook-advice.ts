/** What to write in place of the things that only an interactive notebook, or only Databricks, has. */
import { lineAt } from '../../syntax/json-document';
import { codeOnly } from '../../syntax/python-code';
import { tokenize } from '../../syntax/sql/lexer';
import type { Cell } from './notebook';
import { expectsGlobal } from './notebook-widgets';

const PACKAGES = '"python_packages" in the cluster’s profile, in jobgraph.json';
const LIBRARIES = `Remove it. Libraries come from ${PACKAGES}.`;
const FILES = 'Read files with spark.read, whose format binaryFile also lists them, or use Python’s pathlib.';

const COMMAND_ADVICE: [RegExp, string][] = [
  [/^[%!]+\s*(pip|conda|mamba|uv|environment)/, LIBRARIES],
  [/^%run$/, `Copy that notebook’s cells here, or make a package of it and list that in ${PACKAGES}.`],
  [/^%fs$/, FILES],
  [/^%+(sql|sparksql|py|python|pyspark|md|markdown)$/i, 'It must start a cell of its own.'],
  [/^(!|%+(sh|bash)$)/, `Remove it, or call subprocess.run. Libraries come from ${PACKAGES}.`],
];

/** For such as `%run` or `!ls`. */
export const commandAdvice = (command: string): string =>
  COMMAND_ADVICE.find(([pattern]) => pattern.test(command))?.[1] ?? 'Remove it.';

const GLOBAL_ADVICE: [global: string, use: RegExp, advice: string][] = [
  ['dbutils', /dbutils\.fs\b/, FILES],
  [
    'dbutils',
    /dbutils\.(secrets|credentials)\b/,
    'Read a widget that is named like a secret, such as db_password, and give it to the run. Its value is hidden in logs.',
  ],
  ['dbutils', /dbutils\.library\b/, LIBRARIES],
  ['dbutils', /dbutils\.notebook\.run\b/, 'Publish that notebook too, and give it a step of its own.'],
  ['dbutils', /dbutils\.jobs\b/, 'Steps hand values on through tables, and share the pipeline’s "params".'],
  [
    'dbutils',
    /dbutils\.(?!widgets\b|notebook\b)\w+|dbutils\.notebook\.(?!exit\b)\w+/,
    'Remove it. The run is told by RUN_ID and PARAMS.',
  ],
  ['sc', /sc(?=\.)/, 'Write spark.sparkContext, which Spark Connect lacks, or use DataFrames.'],
  ['sqlContext', /sqlContext(?=\.)/, 'Write spark.'],
];

/** The first use of what only Databricks has. A version that is published already is not held to this. */
export function databricksFault(cells: Cell[]): string | undefined {
  const python = cells.filter(({ language }) => language === 'python').map(({ source }) => source);
  const expected = GLOBAL_ADVICE.filter(([global]) => expectsGlobal(python, global));
  for (const { number, language, source } of cells) {
    const fault = language === 'sql' ? oldWidgetIn(source) : globalIn(source, expected);
    if (fault)
      return `Cell ${number}, line ${lineAt(source, fault.at)}: ${fault.written} works only on Databricks. ${fault.advice}`;
  }
  return undefined;
}

interface Fault {
  at: number;
  written: string;
  advice: string;
}

function globalIn(source: string, expected: typeof GLOBAL_ADVICE): Fault | undefined {
  const code = codeOnly(source);
  const faults = expected.flatMap(([, use, advice]): Fault[] => {
    const found = new RegExp(`(?<![\\w.])(?:${use.source})`).exec(code);
    return found ? [{ at: found.index, written: found[0], advice }] : [];
  });
  return faults.toSorted((left, right) => left.at - right.at)[0];
}

/** These paste a widget in as text, where here a value is data. */
function oldWidgetIn(sql: string): Fault | undefined {
  const tokens = tokenize(sql);
  for (const found of sql.matchAll(/\$\{(?!env:)([\w.]+)\}|\$([A-Za-z_]\w*)|\bgetArgument\(\s*['"](\w+)['"]\s*\)/gi)) {
    const { kind } = tokens.find(({ end }) => end > found.index) ?? {};
    const [written, braced, bare, argument] = found;
    if (kind === 'comment' || ((kind === 'string' || kind === 'quoted') && !braced)) continue;
    const name = (braced ?? bare ?? argument ?? '').replaceAll('.', '_');
    const advice = `Write :${name} for a value, with no quotes around it, or IDENTIFIER(:${name}) for a name. Join it to other text with ||.`;
    return { at: found.index, written, advice };
  }
  return undefined;
}
