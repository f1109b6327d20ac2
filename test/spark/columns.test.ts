/** Our columns at every node of a job, against those of the compiled script on real Spark. */
import { describe, expect, it } from 'vitest';
import { analyseColumns } from '../../core/analysis/columns/analyse';
import { loadSourceColumns } from '../../core/analysis/sources/source-columns';
import { Graph } from '../../core/model/graph';
import { readJob, type Job, type JobNode } from '../../core/model/job';
import { asText, type JsonObject } from '../../core/syntax/json';
import { compileToPySpark } from '../../core/codegen/compile';
import { call, literal, type Python } from '../../core/syntax/python';
import { diskFiles } from '../../runner/system/disk-files';
import { differences, printFinding } from '../support/columns';
import { HIDDEN_SCHEMA, randomColumnJob } from '../support/random-column-jobs';
import { python, scratchFolder } from '../support/spark';

const SEED = Number(process.env.SEED ?? 4);
const NODES = Number(process.env.NODES ?? 400);

interface Observed {
  columns: Record<string, [string, string][] | undefined>;
  errors: Map<string | undefined, string>;
}

/** Runs the job's script with each node in a `try`, so that a node that fails costs only those after it. */
async function observe(job: Job, folder: string, source?: (node: JobNode) => Python): Promise<Observed> {
  const nodes = job.nodes.map(({ id }) => id);
  const statement = (id: string, frame: string): Python => call('OBSERVE', [literal(id), frame]);
  const script = compileToPySpark(job, { inspect: { nodes, statement, source } });
  const code = `
    import ast, sys
    result = {"columns": {}, "errors": []}

    class Guarding(ast.NodeTransformer):
        def guard(self, statement, node):
            handler = f"except Exception as error: ERRORS.append(({node!r}, str(error).strip()[:300]))"
            guarded = ast.parse(f"try: pass\\n{handler}").body[0]
            guarded.body = [statement]
            return guarded

        def visit_With(self, block):
            return self.guard(block, block.items[0].context_expr.args[0].value)

    tree = Guarding().visit(ast.parse(args["script"]))
    build = next(node for node in tree.body if getattr(node, "name", "") == "build")
    build.body = [Guarding().guard(statement, None) for statement in build.body]
    names = {
        "__name__": "__main__",
        "ERRORS": result["errors"],
        "OBSERVE": lambda node, frame: result["columns"].update({node: frame.dtypes}),
    }
    sys.argv = ["script", "--base-path", args["folder"]]
    try:
        exec(compile(tree, "script", "exec"), names)
    except SystemExit:
        pass
  `;
  const { columns, errors } = await python<{ columns: Observed['columns']; errors: [string, string][] }>(code, {
    args: { script: script.text, folder },
  });
  const failures = new Map(errors.toReversed());
  // A step with a condition that failed still has a DataFrame: its input's.
  const built = Object.entries(columns).filter(([id]) => !failures.has(id));
  return { columns: Object.fromEntries(built), errors: failures };
}

describe('a generated job', () => {
  it('has the columns that we claim, and fails wherever we are certain that it will', async ({ annotate }) => {
    const job = readJob(randomColumnJob(SEED, NODES));
    const empty = ({ values }: JobNode): Python =>
      call('run.spark.createDataFrame', ['[]', literal(asText(values.schema) || HIDDEN_SCHEMA)]);
    const { columns, errors } = await observe(job, scratchFolder(), empty);
    const analysis = analyseColumns(job);
    const describeNode = (node: JobNode): string => {
      return new Graph(job.nodes)
        .upstreamOf([node])
        .map(({ values }) => JSON.stringify(values))
        .join('\n');
    };

    const built = job.nodes.filter(({ id }) => columns[id]);
    const wrong = built.flatMap((node) =>
      differences(analysis.nodes.get(node)!.output, columns[node.id]!).map(
        (found) => `${describeNode(node)}\n${found}`,
      ),
    );
    const certain = analysis.findings.filter((finding) => finding.certain);
    const falseAlarms = certain.filter(({ node }) => columns[node.id] && node.values.skip_if_false !== '{off}');
    const misnamed = job.nodes.filter((node) => {
      const { input, second } = analysis.nodes.get(node)!;
      return (
        input.complete &&
        second?.complete !== false &&
        /UNRESOLVED_(COLUMN|USING)|AMBIGUOUS_REFERENCE|FIELD_NOT_FOUND/.test(errors.get(node.id) ?? '')
      );
    });
    const missed = misnamed.filter((node) => !certain.some((finding) => finding.node === node));
    const known = built.filter((node) => analysis.nodes.get(node)!.output.complete);
    await annotate(
      `Knew the columns of ${known.length} of ${built.length} nodes; missed ${missed.length} of ${misnamed.length} wrong names`,
    );

    expect.soft(wrong).toEqual([]);
    expect(falseAlarms.map((finding) => `${describeNode(finding.node)}\n${printFinding(finding)}`)).toEqual([]);
    expect(known.length).toBeGreaterThan(NODES / 3);
    expect(missed.length).toBeLessThan(misnamed.length / 4);
  });
});

describe('a source', () => {
  it('has the columns that its files tell', async () => {
    const folder = scratchFolder({
      'excel.csv': '\uFEFFsep=;\r\n;;\r\n id ;"Unit; price";a;A;;\r\n1;2,5;x;y;z;\r\n',
      'titled.csv': 'Report, March\n\n1|a\n2|b\n',
      'days/day=1/region=n/a.csv': 'id,name\n1,a\n',
      'days/day=2/region=s/b.csv': 'id,name\n2,b\n',
      'days/_SUCCESS': '',
      'lines.json': '{"b":1,"s":{"y":"t","x":true},"none":{}}\n{"Z":[{"k":"v"}],"a":null,"b":"t"}\n',
      'array.json': [{ z: 'a' }, { y: [1] }],
    });
    await python(
      `
      spark.range(1).selectExpr(
          "id", "1Y AS tiny", "1.50 AS price", "current_date() AS day", "now() AS at", "localtimestamp() AS local",
          "X'00' AS bytes", "map('k', array(named_struct('a b', 1S))) AS nested", "INTERVAL 1 DAY AS span", "'x' AS part",
      ).write.partitionBy("part").parquet(args + "/mixed")
      spark.read.parquet(args + "/mixed").drop("span").write.parquet(args + "/plain")
      `,
      { args: folder },
    );
    const sources: JsonObject[] = [
      { format: 'csv', path: 'excel.csv' },
      { format: 'csv', path: 'titled.csv', skip_rows: 1, options: { header: false, inferSchema: false } },
      { format: 'csv', path: 'days' },
      { format: 'json', path: 'lines.json' },
      { format: 'json', path: 'arr*.json' },
      { format: 'parquet', path: 'mixed' },
      { format: 'parquet', path: 'mixed/part=*' },
      { format: 'parquet', path: 'plain/' },
      { format: 'binary', path: 'days' },
    ];
    const job = readJob({ nodes: sources.map((values, index) => ({ id: `s${index}`, type: 'source', ...values })) });
    const analysis = analyseColumns(job, await loadSourceColumns(job, diskFiles(folder)));
    const { columns, errors } = await observe(job, folder);
    expect([...errors]).toEqual([]);
    for (const node of job.nodes) {
      const { output } = analysis.nodes.get(node)!;
      expect
        .soft({ ...node.values, complete: output.complete, wrong: differences(output, columns[node.id]!) })
        .toEqual({ ...node.values, complete: node.values.path !== 'excel.csv', wrong: [] });
    }
  });
});
