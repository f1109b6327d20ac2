/** The jobs that are measured, in Sparquet's language, so that both products run the same file. */
import { importJob } from '../core/sparquet/import';
import { NO_FILES } from '../core/model/files';
import { asList, asObject, type JsonObject } from '../core/syntax/json';

const notNull = (column: string): JsonObject => ({ type: 'not_null', columns: [column] });
const range = (column: string, min: number, max: number): JsonObject => ({ type: 'range', column, min, max });
const regex = (column: string, pattern: string): JsonObject => ({ type: 'regex', column, pattern });
const missing = (column: string): JsonObject => ({ type: 'missing_percent', column, must_be: '< 1%' });
const average = (column: string, span: string): JsonObject => ({ type: 'avg', column, must_be: `between ${span}` });

/** Twenty rules. Five of them fail on the data, unless they are loosened to let its defects through. */
function twentyRules(loose: boolean): JsonObject[] {
  return [
    notNull(loose ? 'status' : 'customer_id'),
    range('age', 0, loose ? 200 : 120),
    regex('email', loose ? '^[a-z0-9]+[@.][^@]+[.][a-z]+$' : '^[^@]+@[^@]+[.][a-z]+$'),
    missing('country'),
    average('amount', '1 and 1000'),
    ...['id', 'email', 'created_at', 'sku'].map(notNull),
    range('amount', loose ? -1 : 0, 1000),
    range('quantity', 1, 20),
    range('total', loose ? -20 : 0, 20000),
    regex('sku', '^SKU-[0-9]{6}$'),
    regex('status', '^(new|paid|shipped|cancelled)$'),
    regex('domain', '^[a-z0-9.]+$'),
    ...['customer_id', 'age', 'status'].map(missing),
    average('age', '18 and 90'),
    average('total', '1 and 20000'),
  ];
}

export interface BenchJob {
  title: string;
  rules: JsonObject[];
  onFailure: 'warn' | 'fail';
  /** Its rules are a `check` with both ports written, which only Jobgraph has. */
  routes?: true;
}

export const BENCH_JOBS: Record<string, BenchJob> = {
  warn: { title: '20 rules, `warn`', rules: twentyRules(false), onFailure: 'warn' },
  fail: { title: '20 passing rules, `fail`', rules: twentyRules(true), onFailure: 'fail' },
  four: { title: '4 rules', rules: twentyRules(false).slice(0, 4), onFailure: 'warn' },
  check: {
    title: 'A `check` of 17 rules, both ports',
    rules: twentyRules(false).filter(({ type }) => type !== 'avg'),
    onFailure: 'warn',
    routes: true,
  },
  none: { title: 'No rules', rules: [], onFailure: 'warn' },
};

export function sparquetSpec({ rules, onFailure }: BenchJob, data: string, out: string): JsonObject {
  const sink = (name: string): JsonObject => ({ format: 'parquet', path: `${out}/${name}`, mode: 'overwrite' });
  const validations = {
    on_failure: onFailure,
    rules: rules.map((rule, index) => ({ ...rule, code: `R${String(index).padStart(2, '0')}` })),
    report: sink('report'),
    outputs: { invalid: { ...sink('invalid'), annotate: 'dq_codes' } },
  };
  return {
    name: 'bench',
    input: { format: 'parquet', path: data },
    transformations: [
      { type: 'filter', condition: "status <> 'cancelled'" },
      { type: 'with_column', columns: { total: 'amount * quantity', domain: "substring_index(email, '@', -1)" } },
    ],
    ...(rules.length > 0 ? { validations } : {}),
    outputs: [sink('full')],
  };
}

/** The same job in our language. */
export async function ownJob(job: BenchJob, data: string, out: string): Promise<JsonObject> {
  const spec = sparquetSpec(job.routes ? { ...job, rules: [] } : job, data, out);
  const imported = (await importJob(JSON.stringify(spec), NO_FILES)).job;
  if (!job.routes) return imported;
  const nodes = asList(imported.nodes).map(asObject);
  const valid = nodes.pop();
  const rules = job.rules.map(({ type, must_be, ...fields }, index) => ({ rule: type, code: `R${index}`, ...fields }));
  nodes.push(
    { id: 'ok', type: 'check', input: valid?.input, rules },
    { ...valid, input: 'ok' },
    { ...valid, id: 'invalid', input: 'ok.invalid', path: `${out}/invalid` },
  );
  return { ...imported, nodes };
}
