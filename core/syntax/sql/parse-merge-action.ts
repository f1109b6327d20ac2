/** One `WHEN …` clause of a MERGE. */
import type { Expression } from './ast';
import { parseExpression } from './parse-expression';
import type { TokenStream } from './token-stream';

/** Gives the clause's condition and values as the operands of one expression, which is all that analysis needs. */
export function parseMergeAction(stream: TokenStream): Expression {
  stream.expect('WHEN');
  const isUnmatched = stream.accept('NOT');
  stream.expect('MATCHED');
  const bySource = isUnmatched && stream.accept('BY', 'SOURCE');
  if (isUnmatched && !bySource) stream.accept('BY', 'TARGET');
  const condition = stream.accept('AND') ? [parseExpression(stream)] : [];
  stream.expect('THEN');
  const values = isUnmatched && !bySource ? parseInsert(stream) : parseChange(stream);
  if (stream.at('WHEN')) stream.fail('Only one clause fits here. Give the next an entry of its own.');
  return { kind: 'predicate', operands: [...condition, ...values] };
}

function parseInsert(stream: TokenStream): Expression[] {
  stream.expect('INSERT');
  if (stream.accept('*')) return [];
  stream.bracketed(() => parseTargetColumn(stream));
  stream.expect('VALUES');
  return stream.bracketed(() => parseValue(stream));
}

function parseChange(stream: TokenStream): Expression[] {
  if (stream.accept('DELETE')) return [];
  if (!stream.at('UPDATE')) stream.expected('UPDATE or DELETE');
  stream.expect('UPDATE', 'SET');
  if (stream.accept('*')) return [];
  return stream.list(() => {
    parseTargetColumn(stream);
    stream.expect('=');
    return parseValue(stream);
  });
}

function parseTargetColumn(stream: TokenStream): void {
  stream.list(() => stream.name('label', 'a column'), '.');
}

const parseValue = (stream: TokenStream): Expression =>
  stream.accept('DEFAULT') ? { kind: 'opaque' } : parseExpression(stream);
