import type { Fields, Shape } from '../../core/metamodel/field';
import { PARAM_FIELDS } from '../../core/catalog/job-fields';
import { BOOLEAN, either, listOf, mapOf, NUMBER, TEXT } from '../../core/metamodel/shapes';
import type { ParamType } from '../../core/model/job';
import { asText, type JsonObject } from '../../core/syntax/json';

const DEFAULTS: Record<ParamType, { shape: Shape; example?: string }> = {
  string: { shape: TEXT },
  integer: { shape: NUMBER },
  number: { shape: NUMBER },
  boolean: { shape: either(BOOLEAN) },
  date: { shape: TEXT, example: '2026-01-31' },
  timestamp: { shape: TEXT, example: '2026-01-31 23:59:00' },
  list: { shape: listOf(either(TEXT, NUMBER, BOOLEAN)) },
};

/** A parameter's type decides the control for its default, so that `007` stays text for a string. */
function paramFields(values: JsonObject): Fields {
  const typed = Object.entries(DEFAULTS).find(([type]) => type === asText(values.type))?.[1];
  const { default: field } = PARAM_FIELDS;
  return field && typed
    ? { ...PARAM_FIELDS, default: { ...field, ...typed, mayBeEmpty: values.type === 'string' } }
    : PARAM_FIELDS;
}

/** The settings of a job or a pipeline. */
export function withTypedParams(fields: Fields): Fields {
  const { params } = fields;
  return params
    ? { ...fields, params: { ...params, shape: mapOf(TEXT, { kind: 'record', fields: paramFields }) } }
    : fields;
}
