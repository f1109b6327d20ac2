/** Our parser, function list and types, with Spark's own as the oracle. */
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { analyseColumns } from '../../core/analysis/columns/analyse';
import { SQL_FUNCTIONS } from '../../core/syntax/sql/functions';
import { tokenize } from '../../core/syntax/sql/lexer';
import { parseSqlItem, parseSqlQuery } from '../../core/syntax/sql/parse';
import samples from '../cases/sql.json';
import { chainJob, differences, lastColumns } from '../support/columns';
import { IS_SPARK_3, python } from '../support/spark';

const SEED = Number(process.env.SEED ?? 4);
const MUTANTS = Number(process.env.MUTANTS ?? 4_000);

interface Sample {
  kind: string;
  sql: string;
}

const isRefused = ({ kind, sql }: Sample): boolean =>
  Boolean((kind === 'query' ? parseSqlQuery : parseSqlItem)(sql).problem);

/** Gives whether each sample parses. `strict` is Spark's mode in which a reserved word cannot be a name. */
function parsedBySpark(all: Sample[], strict: boolean): Promise<boolean[]> {
  const code = `
    from py4j import protocol
    session = spark.newSession()
    session.conf.set("spark.sql.ansi.enabled", "true")
    session.conf.set("spark.sql.ansi.enforceReservedKeywords", args["strict"])
    spark._jvm.org.apache.spark.sql.SparkSession.setActiveSession(session._jsparkSession)
    parser = spark._jvm.org.apache.spark.sql.execution.SparkSqlParser()
    def parses(sample):
        # PySpark's own handling of an error costs many calls to the JVM, so this reads the bare answer.
        method = "parsePlan" if sample["kind"] == "query" else "parseExpression"
        command = f"c\\n{parser._target_id}\\n{method}\\n{protocol.get_command_part(sample['sql'])}e\\n"
        return not protocol.is_error(parser._gateway_client.send_command(command))[0]
    try:
        result = [parses(sample) for sample in args["all"]]
    finally:
        spark._jvm.org.apache.spark.sql.SparkSession.setActiveSession(spark._jsparkSession)
  `;
  return python(code, { args: { all, strict: String(strict) } });
}

/** The slips of typing: a token left out, doubled, swapped with the next, or replaced by a sign; or the rest missing. */
function mutate(sql: string, how: number, where: number, sign: string): string {
  const words = tokenize(sql)
    .slice(0, -1)
    .map((token) => token.text);
  const at = where % words.length;
  const [word = '', next = ''] = words.slice(at);
  const edits = [[next], [word, word, next], [next, word], [sign, next], [sign, word, next]];
  const edit = edits[how];
  return (edit ? words.toSpliced(at, 2, ...edit) : words.slice(0, at + 1)).join(' ').trim();
}

describe('the examples of Spark’s functions', () => {
  let names: string[];
  let examples: string[];

  beforeAll(async () => {
    const described = await python<[string, string][]>(`
      builtin = spark._jvm.org.apache.spark.sql.catalyst.analysis.FunctionRegistry.builtin()
      found = builtin.listFunction().iterator()
      result = []
      while found.hasNext():
          info = builtin.lookupFunction(found.next()).get()
          result.append((info.getName(), info.getExamples()))
    `);
    names = described.map(([name]) => name).filter((name) => /^\w+$/.test(name));
    const statements = described.flatMap(([, text]) => [...text.matchAll(/^\s*> ((?:SELECT|WITH)\b[^]*?);\s*$/gim)]);
    examples = [...new Set(statements.map(([, sql = '']) => sql))];
  });

  it('name only functions that we list', () => {
    expect(names.length).toBeGreaterThan(400);
    expect(names.filter((name) => !SQL_FUNCTIONS.has(name))).toEqual([]);
  });

  it('get no finding', async ({ annotate }) => {
    const faulted = examples.flatMap((sql) => {
      const [finding] = analyseColumns(chainJob([{ type: 'sql', query: sql }])).findings;
      return finding ? { kind: 'query', sql, message: finding.message } : [];
    });
    const valid = await parsedBySpark(faulted, false);
    expect(examples.length).toBeGreaterThan(700);
    expect(faulted.filter((_, at) => valid[at])).toEqual([]);
    await annotate(`${examples.length} examples, ${faulted.length} with a finding`);
  });

  it('have the types that we claim', async ({ annotate }) => {
    const claims = examples.flatMap((example) => {
      // Without an alias we would not know the column.
      const query = example.replace(/^SELECT (.*?)((?: FROM VALUES .*)?)$/is, 'SELECT $1 AS a$2');
      const output = lastColumns(chainJob([{ type: 'sql', query }]));
      return output.complete && output.columns.some(({ type }) => type.kind !== 'unknown') ? { query, output } : [];
    });
    const actual = await python<([string, string][] | null)[]>(
      `
      def columns(query):
          try:
              return spark.sql(query).dtypes
          except Exception:
              return None
      result = [columns(query) for query in args]
      `,
      { args: claims.map(({ query }) => query) },
    );
    await annotate(`${actual.filter(Boolean).length} examples with a type`);
    expect(actual.filter(Boolean).length).toBeGreaterThan(300);
    expect(
      claims.flatMap(({ query, output }, at) =>
        actual[at] ? differences(output, actual[at]).map((found) => `${query}: ${found}`) : [],
      ),
    ).toEqual([]);
  });
});

describe('mutated SQL', () => {
  it('is refused only where Spark refuses it, and nearly always there', async ({ annotate }) => {
    const seeds = samples.filter((sample) => sample.valid);
    const signs = fc.constantFrom(...'( ) , . = * - [ ] AND OR NOT AS IN IS 1 x'.split(' '), "'a'");
    const draws = fc.sample(fc.tuple(fc.nat(seeds.length - 1), fc.nat(5), fc.nat(999), signs), {
      seed: SEED,
      numRuns: MUTANTS,
      unbiased: true,
    });
    const mutants = draws
      .map(([index, how, where, sign]) => ({
        kind: seeds[index]!.kind,
        sql: mutate(seeds[index]!.sql, how, where, sign),
      }))
      .filter(({ sql }) => sql !== '');
    const valid = await parsedBySpark(mutants, false);
    const refused = mutants.filter((mutant, at) => valid[at] && isRefused(mutant));
    const strict = await parsedBySpark(refused, true);
    const broken = mutants.filter((_, at) => !valid[at]);
    const missed = broken.filter((mutant) => !isRefused(mutant));
    await annotate(
      `Refused ${refused.length} of ${mutants.length - broken.length} that Spark parses; missed ${missed.length} of ${broken.length} that it does not`,
    );
    // Spark also parses `WHERE WHERE a > 1`, taking a reserved word for a name, and a CAST with no AS, as a call that
    // it then refuses. Those we may refuse.
    const wronged = refused.filter(({ sql }, at) => strict[at] && !/cast \( (?!.* AS )/i.test(sql));
    expect(wronged).toEqual([]);
    expect(missed.length / broken.length).toBeLessThan(IS_SPARK_3 ? 0.2 : 0.1);
  });
});
