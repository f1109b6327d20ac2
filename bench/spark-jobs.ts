/** The jobs that are measured, in Sparquet's language, so that both products run the same file. */
import type { JsonObject } from '../core/syntax/json';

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
}

export const BENCH_JOBS: Record<string, BenchJob> = {
  warn: { title: '20 rules, `warn`', rules: twentyRules(false), onFailure: 'warn' },
  fail: { title: '20 passing rules, `fail`', rules: twentyRules(true), onFailure: 'fail' },
  four: { title: '4 rules', rules: twentyRules(false).slice(0, 4), onFailure: 'warn' },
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
