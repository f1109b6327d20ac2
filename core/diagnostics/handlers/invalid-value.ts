import type { Shape } from '../../metamodel/field';
import { fieldNamed, shapeFor, type ShapedValue } from '../../metamodel/walk';
import { asList, asObject, type Json, type JsonPath } from '../../syntax/json';
import { removeValue, respell, setValue, type TextPlace } from '../framework/fixes';
import type { Report, Diagnostic } from '../framework/diagnostic';
import { didYouMean, closestMatches, listed, quoted } from '../../text/spelling';
import { isChosen, type FieldContext, type Subject } from '../framework/subject';
import { textFault } from '../framework/text-faults';

const MAX_CHOICES_LISTED = 12;

export const invalidValue: Diagnostic<FieldContext> = {
  code: 'invalid-value',
  severity: 'error',
  help: 'A value has the wrong JSON type, is not one of its field’s choices, is out of range, or contradicts another field.',
  fixHelp: 'Changes it to the nearest choice, or to the type that the field takes; removes a null.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const subject of subjects) {
      const { owner } = subject;
      for (const [path, shape, value] of misfitsOf(subject)) yield wrongType({ owner, path }, shape, value);
      for (const shaped of subject.shaped) yield* outOfRange({ owner, path: shaped.path, inKey: shaped.isKey }, shaped);
      for (const { code, ...fault } of subject.faults) if (code === 'invalid-value') yield { owner, ...fault };
    }
  },
};

/** The values whose JSON type their shape does not take. */
function misfitsOf({ records, shaped }: Subject): [JsonPath, Shape, Json][] {
  const misfits: [JsonPath, Shape, Json][] = [];
  const judge = (parent: JsonPath, key: string | number, shape: Shape | undefined, value: Json | undefined): void => {
    if (shape && value !== undefined && !shapeFor(shape, value)) misfits.push([[...parent, key], shape, value]);
  };
  for (const { path, fields, values } of records) {
    for (const key of Object.keys(values)) judge(path, key, fieldNamed(fields, key)?.shape, values[key]);
  }
  for (const { path, shape, value } of shaped) {
    if (shape.kind === 'list') asList(value).forEach((item, index) => judge(path, index, shape.item, item));
    if (shape.kind === 'map')
      for (const [key, item] of Object.entries(asObject(value))) judge(path, key, shape.value, item);
  }
  return misfits;
}

function wrongType(place: TextPlace, shape: Shape, value: Json): Report {
  const key = place.path.at(-1);
  const subject = typeof key === 'string' ? quoted(key) : `Each item of ${quoted(String(place.path.at(-2)))}`;
  const message = `${subject} takes ${listed([...new Set(kindsOf(shape))], 'or')}, not ${kindOf(value)}.`;
  if (value === null) return { ...place, message, fixes: [removeValue('Remove it', place)] };
  const converted = conversionsOf(value).find((other) => fitsWhole(shape, other));
  const title = `Change to ${JSON.stringify(converted)?.slice(0, 60)}`;
  return { ...place, message, fixes: converted === undefined ? [] : [setValue(title, place, converted)] };
}

function fitsWhole(declared: Shape, value: Json): boolean {
  const shape = shapeFor(declared, value);
  if (shape?.kind === 'list') return asList(value).every((item) => shapeFor(shape.item, item));
  if (shape?.kind === 'record') return Object.keys(asObject(value)).every((key) => key in shape.fields({}));
  return shape !== undefined && shape.kind !== 'map' && shape.kind !== 'choice';
}

/** The same value in other JSON types, the likeliest first. The last is a parameter written as its bare default. */
function conversionsOf(value: Json): Json[] {
  if (Array.isArray(value)) return [...(value.length === 1 ? value : []), { default: value }];
  if (typeof value === 'object') return [[value]];
  if (typeof value !== 'string') return [String(value), [value], { default: value }];
  const word = value.trim().toLowerCase();
  const scalars =
    word === 'true' || word === 'false' ? [word === 'true'] : /^-?\d+(\.\d+)?$/.test(word) ? [Number(word)] : [];
  const items = /[('"`]/.test(value) ? [value] : value.split(',').map((item) => item.trim());
  return [...scalars, items, { default: value }];
}

function kindsOf(shape: Shape): string[] {
  switch (shape.kind) {
    case 'either':
      return shape.shapes.flatMap(kindsOf);
    case 'number':
      return [shape.integer ? 'a whole number' : 'a number'];
    case 'boolean':
      return ['true', 'false'];
    case 'list':
      return ['a list'];
    case 'map':
    case 'record':
      return ['an object'];
    default:
      return ['text in quotes'];
  }
}

function kindOf(value: Json): string {
  if (value === null || typeof value === 'boolean') return String(value);
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? 'text' : 'a number';
}

function* outOfRange(place: TextPlace, shaped: ShapedValue): Iterable<Report> {
  const { shape, value, path } = shaped;
  if (typeof value === 'number' && shape.kind === 'number') {
    const digits = String(Math.abs(value)).replace(/0+$/, '').length;
    if (!Number.isFinite(value) || (Number.isInteger(value) && !Number.isSafeInteger(value) && digits > 15)) {
      yield { ...place, message: 'A JSON number this large loses its last digits. Put it in quotes.' };
    } else if (shape.integer && !Number.isInteger(value)) {
      yield { ...place, message: 'This takes a whole number.' };
    } else if (shape.min !== undefined && value < shape.min) {
      yield { ...place, message: `This must be at least ${shape.min}.` };
    }
  } else if (typeof value === 'string' && shape.kind === 'choice') {
    if (isChosen(shape, path.at(-1), value) || (shaped.field.required && value.trim() === '')) return;
    const choices = Object.keys(shape.values);
    const meant = closestMatches(value, choices);
    const all =
      choices.length > MAX_CHOICES_LISTED
        ? `Use ${choices.slice(0, MAX_CHOICES_LISTED).join(', ')} or one of ${choices.length - MAX_CHOICES_LISTED} more.`
        : `Use ${listed(choices, 'or')}.`;
    const message = `${quoted(value)} is not a valid ${quoted(String(path.findLast((key) => typeof key === 'string')))}.`;
    yield { ...place, message: message + didYouMean(meant, all), fixes: respell(place, meant) };
  } else if (typeof value === 'string') {
    const fault = textFault(place, { ...shaped, value });
    if (fault) yield fault;
  }
}
