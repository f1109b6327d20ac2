import type { ShapedValue } from '../../metamodel/walk';
import { removeValue, replaceText, type TextPlace } from './fixes';
import type { Report } from './diagnostic';

const ESCAPES: Record<string, string> = { '\b': '\\b', '\f': '\\f', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Faults in a text that is of the right type, but cannot be what its writer meant. */
export function textFault(
  place: TextPlace,
  { shape, field, value, isKey }: ShapedValue & { value: string },
): Report | undefined {
  const role = shape.kind === 'text' ? shape.role : undefined;
  const namesSomething = isKey || shape.kind === 'column' || shape.kind === 'sql' || role === 'new-column';
  // An empty field counts as an absent one, but an empty item or entry stands for nothing.
  const isMember = field.shape !== shape && (field.shape.kind !== 'either' || !field.shape.shapes.includes(shape));
  if (namesSomething && (isKey || isMember) && value.trim() === '') {
    return { ...place, message: 'This is empty. Fill it in, or remove it.', fixes: [removeValue('Remove it', place)] };
  }
  const lostBackslash =
    role === 'path' ? /[\b\f\n\r\t]/g : role === 'regex' || shape.kind === 'sql' ? /[\b]/g : undefined;
  const control = lostBackslash && value.match(lostBackslash)?.[0];
  if (control) {
    const restored = value.replace(lostBackslash, (character) => ESCAPES[character] ?? character);
    const message = `In JSON, ${ESCAPES[control]} is a control character. For a backslash write \\\\${role === 'path' ? ', or use /' : ''}.`;
    const fix =
      role === 'path'
        ? replaceText('Use forward slashes', place, restored.replaceAll('\\', '/'))
        : replaceText('Double the backslashes', place, restored);
    return { ...place, message, fixes: [fix] };
  }
  if (role === 'path' && value !== value.trim()) {
    return {
      ...place,
      message: 'This path starts or ends with a space.',
      fixes: [replaceText('Remove the space', place, value.trim())],
    };
  }
  return undefined;
}
