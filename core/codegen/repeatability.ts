/** Whether SQL gives the same rows each time that Spark evaluates it. What is not known to does not. */
import { SQL_FUNCTIONS } from '../syntax/sql/functions';
import { tokenize } from '../syntax/sql/lexer';
import { parseSqlItem, parseSqlQuery } from '../syntax/sql/parse';
import type { SqlGrammar } from '../metamodel/field';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Spark's families of functions that depend on their arguments alone, but for the `EXCEPTIONS`. */
const PURE_GROUPS = words(
  `array bitwise collection conditional conversion csv datetime generator hash json lambda map math predicate st string
   struct url variant xml`,
);

const EXCEPTIONS = words(
  'rand randn random randstr uniform shuffle now curdate current_date current_time current_timestamp localtimestamp',
);

/** Of the other families, many depend on the order of the rows, or on where and when they are evaluated. */
const PURE_FUNCTIONS = words(
  `any avg bit_and bit_or bit_xor bool_and bool_or corr count count_if covar_pop covar_samp every grouping grouping_id
   kurtosis max mean median min percentile percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept
   regr_r2 regr_slope regr_sxx regr_sxy regr_syy skewness some std stddev stddev_pop stddev_samp sum try_avg try_sum
   var_pop var_samp variance cume_dist dense_rank percent_rank rank aes_decrypt try_aes_decrypt assert_true raise_error
   from_avro to_avro from_protobuf to_protobuf identifier typeof range`,
);

const UNREPEATABLE_WORDS = words(
  'CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIMESTAMP LIMIT OFFSET TABLESAMPLE ROWS',
);

export function isRepeatable(sql: string, grammar: SqlGrammar): boolean {
  if (grammar === 'type' || grammar === 'schema' || /^\w*$/.test(sql))
    return !UNREPEATABLE_WORDS.has(sql.toUpperCase());
  const { whole, calls } = grammar === 'query' ? parseSqlQuery(sql) : parseSqlItem(sql);
  return (
    whole &&
    !tokenize(sql).some(({ key }) => UNREPEATABLE_WORDS.has(key)) &&
    calls.every(({ name, arguments: given }) => isPure(name.map(({ text }) => text).join('.'), given.length))
  );
}

function isPure(spelling: string, argumentCount: number): boolean {
  const name = spelling.toLowerCase();
  if (EXCEPTIONS.has(name) || (name === 'unix_timestamp' && argumentCount === 0)) return false;
  return PURE_FUNCTIONS.has(name) || PURE_GROUPS.has(SQL_FUNCTIONS.get(name)?.group ?? '');
}
