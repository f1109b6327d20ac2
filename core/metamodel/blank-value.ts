import type { Shape } from './field';
import type { Json } from '../syntax/json';

/** The value that a field starts with, before the user fills it in. */
export function blankValue(shape: Shape): Json {
  switch (shape.kind) {
    case 'either':
      return shape.shapes[0] ? blankValue(shape.shapes[0]) : '';
    case 'list':
      return [];
    case 'map':
    case 'record':
      return {};
    case 'number':
      return shape.min ?? 0;
    case 'boolean':
      return true;
    default:
      return '';
  }
}
