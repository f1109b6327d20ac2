/** A Spark type, of which any part may be unknown. A simple type has Spark's own name, such as `decimal(10,2)`. */
export type DataType =
  | { kind: 'unknown' }
  | { kind: 'simple'; name: string }
  | { kind: 'array'; element: DataType }
  | { kind: 'map'; key: DataType; value: DataType }
  /** Where not `complete` it may have more fields, as when only a sample of a JSON file was read. */
  | { kind: 'struct'; fields: readonly StructField[]; complete: boolean };

export interface StructField {
  name: string;
  type: DataType;
}

export const UNKNOWN: DataType = { kind: 'unknown' };

export const simpleType = (name: string): DataType => ({ kind: 'simple', name });

export const STRING = simpleType('string');
export const BOOLEAN = simpleType('boolean');

/** The type as Spark prints it, with `?` for an unknown part. Empty where nothing is known. */
export function typeText(type: DataType): string {
  return type.kind === 'unknown' ? '' : partText(type);
}

function partText(type: DataType): string {
  switch (type.kind) {
    case 'unknown':
      return '?';
    case 'simple':
      return type.name;
    case 'array':
      return `array<${partText(type.element)}>`;
    case 'map':
      return `map<${partText(type.key)},${partText(type.value)}>`;
    case 'struct': {
      const fields = type.fields.map((field) => `${field.name}:${partText(field.type)}`);
      return `struct<${[...fields, ...(type.complete ? [] : ['?'])].join(',')}>`;
    }
  }
}

/** The type that values of all these types take together, where that needs none of Spark's coercions. */
export function commonType(types: readonly DataType[]): DataType {
  const [first, ...others] = types.filter((type) => type.kind !== 'simple' || type.name !== 'void');
  return first && others.every((other) => other === first || partText(other) === partText(first)) ? first : UNKNOWN;
}

const MAX_TYPE_WEIGHT = 20_000;
const weights = new WeakMap<DataType, number>();

/** A transform can double a type, or deepen it. One that has outgrown any real schema counts as unknown. */
export function bounded(type: DataType): DataType {
  return weightOf(type) > MAX_TYPE_WEIGHT ? UNKNOWN : type;
}

/** A container weighs much more than a plain type, so that the limit bounds the depth too. */
function weightOf(type: DataType): number {
  if (type.kind === 'unknown' || type.kind === 'simple') return 1;
  let weight = weights.get(type);
  if (weight === undefined) {
    const parts =
      type.kind === 'struct'
        ? type.fields.map((field) => field.type)
        : type.kind === 'map'
          ? [type.key, type.value]
          : [type.element];
    weight = parts.reduce((sum, part) => sum + weightOf(part), 40);
    weights.set(type, weight);
  }
  return weight;
}
