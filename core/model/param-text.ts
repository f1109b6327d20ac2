/** How a parameter's value is written as text. These mirror the runtime's engine/params.py, which reads it in a run. */
import * as z from 'zod';
import type { ParamType } from './job';
import type { Json } from '../syntax/json';

const TIME_OF_DAY = /^([T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Whether it is a day of the calendar, written like 2026-01-31. */
export const isDay = (text: string): boolean => z.iso.date().safeParse(text).success;

export function readsAs(type: ParamType, text: string): boolean {
  switch (type) {
    case 'integer':
      return /^[+-]?\d+$/.test(text);
    case 'number':
      return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text);
    case 'boolean':
      return /^(true|false)$/i.test(text);
    case 'date':
      return isDay(text);
    case 'timestamp':
      return isDay(text.slice(0, 10)) && TIME_OF_DAY.test(text.slice(10));
    default:
      return true;
  }
}

/** The value of a parameter that has no type: a boolean or a number where that changes nothing, so 007 stays text. */
export function guessValue(text: string): Json {
  return /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(text) ? (JSON.parse(text) as Json) : text;
}
