/** A notebook step's parameters as `name=value` lines. */
import type { Json, JsonObject } from '../syntax/json';

const textOf = (value: Json | undefined): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Undefined where some name or value would not come back from its line. */
export function paramLines(params: JsonObject): string | undefined {
  const entries = Object.entries(params);
  const fits = entries.every(
    ([name, value]) => /^[^=\s](.*\S)?$/.test(name) && !name.includes('=') && !/[\r\n]/.test(textOf(value)),
  );
  return fits ? entries.map(([name, value]) => `${name}=${textOf(value)}`).join('\n') : undefined;
}

/** Splits each line at its first `=`. Values are text, but one that reads as it does in `before` stays as it is there. */
export function readParamLines(text: string, before: JsonObject): { params: JsonObject; faults: string[] } {
  const params = new Map<string, Json | undefined>();
  const faults: string[] = [];
  text.split('\n').forEach((line, index) => {
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(line)?.map((part) => part.trim()) ?? [];
    const isUnchanged = Object.hasOwn(before, name) && textOf(before[name]).trim() === value;
    if (line.trim() === '') return;
    if (name === '') faults.push(`Line ${index + 1} is left out. Write it as name=value.`);
    else if (params.has(name)) faults.push(`Line ${index + 1} is left out, since "${name}" has a value already.`);
    else params.set(name, isUnchanged ? before[name] : value);
  });
  return { params: Object.fromEntries(params), faults };
}
