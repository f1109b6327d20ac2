import { functionsIn } from '../syntax/python-code';

export interface FunctionToOpen {
  name: string;
  hasInput: boolean;
  /** The named inputs and the arguments. */
  parameters: string[];
}

/** The line, from 0, of a function in a Python file, and what must first be appended for it to be there. */
export function placeFunction(source: string, { name, hasInput, parameters }: FunctionToOpen) {
  const existing = functionsIn(source).find((each) => each.name === name);
  if (existing) return { line: existing.line, append: '' };
  const head = source.trim() ? '' : `from pyspark.sql import functions as F`;
  const gap = '\n'.repeat(Math.max(0, 3 - (/\n*$/.exec(source.replaceAll('\r', '') + head)?.[0].length ?? 0)));
  const signature = [hasInput ? 'df' : 'spark', ...parameters].join(', ');
  const body = hasInput ? 'df' : 'spark.createDataFrame([{"id": 1}])';
  const line = (source + head + gap).split('\n').length - 1;
  return { line, append: `${head}${gap}def ${name}(${signature}):\n    return ${body}\n` };
}
