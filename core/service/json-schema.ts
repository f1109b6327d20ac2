import { fieldsOf } from '../catalog/catalog';
import type { Field, Fields, FieldsOf, Shape } from '../metamodel/field';
import type { Json, JsonObject } from '../syntax/json';
import { ANY_OBJECT, FILE_FIELDS } from '../catalog/file-fields';
import { JOB_DIAGNOSTICS } from '../diagnostics/job-diagnostics';
import { PIPELINE_DIAGNOSTICS, PIPELINE_FILE_FIELDS } from '../pipeline/lint-pipeline';
import { stepFields } from '../pipeline/model/fields';

/** A schema of at least this many characters is written once, under `definitions`. */
const SHORTEST_SHARED = 200;

export const jobSchema = (): JsonObject => jsonSchemaOf('Jobgraph job', FILE_FIELDS, fieldsOf);

export const pipelineSchema = (): JsonObject => jsonSchemaOf('Jobgraph pipeline', PIPELINE_FILE_FIELDS, stepFields);

/** It suggests the warnings and hints. Some errors are warnings where lint is unsure, so it takes any code. */
export function diagnosticCodeSchema(): JsonObject {
  const ignorable = [...JOB_DIAGNOSTICS, ...PIPELINE_DIAGNOSTICS].filter(({ severity }) => severity !== 'error');
  return { type: 'string', examples: [...new Set(ignorable.map(({ code }) => code))].sort() };
}

/** The shapes of a file as a JSON Schema. It accepts all that the linter does, and knows nothing of links or SQL. */
function jsonSchemaOf(title: string, fileFields: Fields, itemFields: FieldsOf): JsonObject {
  const writer = new SchemaWriter(itemFields);
  const root = writer.record(() => fileFields, {});
  const definitions = Object.fromEntries([...writer.shared].map(([text, name]) => [name, JSON.parse(text) as Json]));
  return { $schema: 'http://json-schema.org/draft-07/schema#', title, ...root, definitions };
}

class SchemaWriter {
  readonly shared = new Map<string, string>();

  constructor(private readonly itemFields: FieldsOf) {}

  /** `chosen` holds the choices that are settled on the way here, such as the node's `type`. */
  record(fieldsFor: FieldsOf, chosen: JsonObject): JsonObject {
    const fields = fieldsFor(chosen);
    const required = Object.keys(fields).filter((key) => isAlwaysRequired(fieldsFor, chosen, key));
    const deciding = ['type', 'rule'].find(
      (key) => !(key in chosen) && choicesOf(fields[key]).length > 0 && required.includes(key),
    );
    if (deciding) {
      const allOf = choicesOf(fields[deciding]).map((choice) => {
        const then = this.record(fieldsFor, { ...chosen, [deciding]: choice });
        const isActive = 'muted' in fieldsFor({ ...chosen, [deciding]: choice }) && { muted: { not: { const: true } } };
        return { if: { properties: { [deciding]: { const: choice }, ...isActive }, required: [deciding] }, then };
      });
      return { type: 'object', required, properties: this.properties({ [deciding]: fields[deciding] }), allOf };
    }
    const byFormat = choicesOf(fields.format).map((format) => ({
      if: { properties: { format: { const: format } }, required: ['format'] },
      then: { properties: this.properties({ options: fieldsFor({ ...chosen, format }).options }) },
    }));
    return {
      type: 'object',
      required,
      properties: this.properties(fields),
      additionalProperties: false,
      ...(byFormat.length > 0 && { allOf: [this.share('options', { allOf: byFormat })] }),
    };
  }

  private properties(fields: Partial<Fields>, shape?: Shape): JsonObject {
    const entries = Object.entries(fields).flatMap(([key, field]) => {
      if (!field) return [];
      const schema = { description: field.help, default: field.default, ...this.shape(shape ?? field.shape) };
      return [[key, this.share(key, schema)] as const];
    });
    return Object.fromEntries(entries);
  }

  private shape(shape: Shape): JsonObject {
    switch (shape.kind) {
      case 'number':
        return { type: shape.integer ? 'integer' : 'number', minimum: shape.min };
      case 'boolean':
        return { type: 'boolean' };
      case 'choice': {
        const spellings = [...Object.keys(shape.values), ...Object.keys(shape.aliases ?? {})].join('|');
        const anyCase = spellings.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
        return { type: 'string', anyOf: [{ enum: Object.keys(shape.values) }, { pattern: `^(${anyCase})$` }] };
      }
      case 'list':
        return { type: 'array', items: this.shape(shape.item) };
      case 'map':
        // Spark takes any option as text, so a known one is as free in its type as the others.
        return {
          type: 'object',
          properties: shape.known && this.properties(shape.known, shape.value),
          additionalProperties: this.shape(shape.value),
        };
      case 'record':
        return this.record(shape === ANY_OBJECT ? this.itemFields : shape.fields, {});
      case 'either':
        return { anyOf: shape.shapes.map((option) => this.shape(option)) };
      default:
        return shape.kind === 'text' && shape.role === 'diagnostic-code' ? diagnosticCodeSchema() : { type: 'string' };
    }
  }

  private share(key: string, schema: JsonObject): JsonObject {
    const text = JSON.stringify(schema);
    if (text.length < SHORTEST_SHARED) return JSON.parse(text) as JsonObject;
    const stem = key.replace(/\W/g, '_');
    const namesakes = [...this.shared.values()].filter((name) => name.startsWith(`${stem}-`)).length;
    if (!this.shared.has(text)) this.shared.set(text, `${stem}-${namesakes + 1}`);
    return { $ref: `#/definitions/${this.shared.get(text)}` };
  }
}

const choicesOf = (field: Field | undefined): string[] =>
  field?.shape.kind === 'choice' ? Object.keys(field.shape.values) : [];

/** Another field may lift the need for this one, as `"how": "cross"` does for a join's `on`. */
function isAlwaysRequired(fieldsFor: FieldsOf, chosen: JsonObject, key: string): boolean {
  const fields = fieldsFor(chosen);
  if (!fields[key]?.required) return false;
  const others = Object.entries(fields).filter(([other]) => !(other in chosen));
  return others.every(([other, field]) =>
    [{ any: 'value' }, ...choicesOf(field)].every((value) => fieldsFor({ ...chosen, [other]: value })[key]?.required),
  );
}
