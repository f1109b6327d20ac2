/** The types that functions and operators give, where they are the same on every Spark and in every mode. */
import type { Expression } from '../../syntax/sql/ast';
import { commonType, simpleType, STRING, typeText, UNKNOWN, type DataType } from '../../syntax/sql/data-type';
import { parseSqlSchema, parseSqlType } from '../../syntax/sql/parse';

type TypeInference = (types: DataType[], written: Expression[]) => DataType;

const INTEGRAL = ['tinyint', 'smallint', 'int', 'bigint'];
/** Each widens to those after it. */
const NUMERIC = [...INTEGRAL, 'double'];
const [BIGINT, DOUBLE, TIMESTAMP] = [simpleType('bigint'), simpleType('double'), simpleType('timestamp')];

const isOneOf = (names: string[], type = UNKNOWN): boolean => type.kind === 'simple' && names.includes(type.name);
const arrayOf = (element = UNKNOWN): DataType => ({ kind: 'array', element });
const always = (name: string): TypeInference => {
  const type = simpleType(name);
  return () => type;
};
const textOf = (written: Expression | undefined): string | undefined =>
  written?.kind === 'literal' ? written.text : undefined;

/** What an index into an array or a map gives. */
export function itemType(type = UNKNOWN): DataType {
  return type.kind === 'array' ? type.element : type.kind === 'map' ? type.value : UNKNOWN;
}

const INFERENCES_BY_NAMES: [names: string, infer: TypeInference][] = [
  [
    `array_join base64 btrim char chr concat_ws date_format dayname format_number format_string from_unixtime
     get_json_object hex initcap input_file_name lcase lower ltrim md5 monthname parse_url printf regexp_extract
     regexp_replace regexp_substr repeat replace rtrim sha sha1 sha2 soundex split_part string to_csv to_json translate
     trim typeof ucase upper url_decode url_encode uuid`,
    () => STRING,
  ],
  [
    `array_size ascii cardinality char_length character_length day dayofmonth dayofweek dayofyear dense_rank hash hour
     instr int len length levenshtein locate minute month ntile position quarter rank regexp_count row_number second
     size unix_date weekday weekofyear year`,
    always('int'),
  ],
  [
    `approx_count_distinct bigint count count_if crc32 monotonically_increasing_id timediff timestampdiff
     to_unix_timestamp unix_micros unix_millis unix_seconds unix_timestamp xxhash64`,
    () => BIGINT,
  ],
  [
    `corr cume_dist double exp ln log log10 log2 months_between percent_rank pow power rand randn random sqrt std stddev
     stddev_pop stddev_samp var_pop var_samp variance`,
    () => DOUBLE,
  ],
  [
    `any array_contains arrays_overlap bool_and bool_or boolean contains endswith equal_null every exists forall isnan
     isnotnull isnull map_contains_key regexp_like some startswith`,
    always('boolean'),
  ],
  ['add_months current_date date date_sub last_day make_date next_day to_date trunc try_to_date', always('date')],
  [
    `current_timestamp date_trunc from_utc_timestamp now timestamp timestamp_micros timestamp_millis timestamp_seconds
     to_timestamp to_utc_timestamp try_to_timestamp`,
    () => TIMESTAMP,
  ],
  ['date_add dateadd', (types) => (types.length === 2 ? simpleType('date') : UNKNOWN)],
  ['date_diff datediff', (types) => (types.length === 2 ? simpleType('int') : BIGINT)],
  [
    `any_value array_compact array_distinct array_sort filter first first_value lag last last_value lead map_filter max
     max_by min min_by nth_value shuffle slice sort_array`,
    ([first = UNKNOWN]) => first,
  ],
  ['coalesce greatest ifnull least nvl', commonType],
  ['if nvl2', (types) => commonType(types.slice(1))],
  ['abs round', ([first = UNKNOWN]) => (isOneOf(NUMERIC, first) ? first : UNKNOWN)],
  ['left lpad reverse right rpad substr substring', ([first]) => (isOneOf(['string'], first) ? STRING : UNKNOWN)],
  ['concat', (types) => (types.some((type) => isOneOf(['string'], type)) ? STRING : UNKNOWN)],
  ['sum', ([first]) => (isOneOf(INTEGRAL, first) ? BIGINT : isOneOf(['float', 'double'], first) ? DOUBLE : UNKNOWN)],
  ['avg mean', ([first]) => (isOneOf([...NUMERIC, 'float'], first) ? DOUBLE : UNKNOWN)],
  ['array', (types) => arrayOf(commonType(types))],
  ['array_agg collect_list collect_set', ([first]) => arrayOf(first)],
  ['regexp_extract_all split', () => arrayOf(STRING)],
  ['array_max array_min element_at get try_element_at', ([first]) => itemType(first)],
  ['map_keys', ([first]) => arrayOf(first?.kind === 'map' ? first.key : UNKNOWN)],
  ['map_values', ([first]) => arrayOf(itemType(first))],
  ['transform', ([, result]) => arrayOf(result)],
  ['named_struct', namedStruct],
  ['from_json', (_types, written) => declaredType(textOf(written[1]) ?? '')],
  ['session_window window', ([time]) => windowType(time)],
];

const INFERENCES = new Map(
  INFERENCES_BY_NAMES.flatMap(([names, infer]) => names.split(/\s+/).map((name) => [name, infer] as const)),
);

export function callType(name: string, types: DataType[], written: Expression[]): DataType {
  return INFERENCES.get(name)?.(types, written) ?? UNKNOWN;
}

export function operationType(operators: readonly string[], types: readonly DataType[]): DataType {
  const [first = UNKNOWN, ...others] = types;
  if (others.length === 0) return isOneOf(NUMERIC, first) && !operators.includes(':') ? first : UNKNOWN;
  return others.reduce((left, right, index) => binaryType(operators[index] ?? '', left, right), first);
}

/** The types of a lambda's parameters, given the first argument of the function that takes it. */
export function parameterTypes(name: string, collection = UNKNOWN): DataType[] {
  if (collection.kind === 'map' && name !== 'map_zip_with') return [collection.key, collection.value];
  if (collection.kind !== 'array') return [];
  if (name === 'array_sort') return [collection.element, collection.element];
  return ['exists', 'filter', 'forall', 'transform'].includes(name) ? [collection.element, simpleType('int')] : [];
}

export function windowType(time = UNKNOWN): DataType {
  const type = isOneOf(['timestamp', 'timestamp_ntz'], time) ? time : UNKNOWN;
  return { kind: 'struct', fields: ['start', 'end'].map((name) => ({ name, type })), complete: true };
}

function binaryType(operator: string, left: DataType, right: DataType): DataType {
  if (operator === '||') return isOneOf(['string'], left) || isOneOf(['string'], right) ? STRING : UNKNOWN;
  if (!isOneOf(NUMERIC, left) || !isOneOf(NUMERIC, right)) return UNKNOWN;
  if (operator === '/') return DOUBLE;
  if (!['+', '-', '*', '%'].includes(operator)) return UNKNOWN;
  return NUMERIC.indexOf(typeText(left)) > NUMERIC.indexOf(typeText(right)) ? left : right;
}

function namedStruct(types: DataType[], written: Expression[]): DataType {
  const names = written.filter((_, index) => index % 2 === 0).map(textOf);
  const fields = names.flatMap((name, index) =>
    name === undefined ? [] : { name, type: types[index * 2 + 1] ?? UNKNOWN },
  );
  return { kind: 'struct', fields, complete: fields.length === names.length };
}

function declaredType(ddl: string): DataType {
  const type = parseSqlType(ddl);
  if (type.whole) return type.tree;
  const schema = parseSqlSchema(ddl);
  return schema.whole ? { kind: 'struct', fields: schema.tree, complete: true } : UNKNOWN;
}
