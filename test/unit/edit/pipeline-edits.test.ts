import { describe, expect, test } from 'vitest';
import type { Intent } from '../../../core/model/intent';
import { paramLines, readParamLines } from '../../../core/params/param-lines';
import { applyTextEdits } from '../../../core/edit/pieces';
import { pipelineEditsFor } from '../../../core/pipeline/edit/pipeline-edits';
import { addingStep, movingToLayer, removingStep, renamingStep } from '../../../core/pipeline/edit/step-intents';
import { parsePipeline, type Step } from '../../../core/pipeline/model/pipeline';

const TEXT = `{
  "steps": [
    { "id": "a", "layer": "bronze", "type": "sql", "table": "bronze.t" }, // raw
    { "id": "b", "layer": "silver", "type": "sql", "after": ["a"] },
    { "id": "c", "layer": "gold", "type": "sql", "after": ["a", "b"] }
  ]
}`;
const { steps } = parsePipeline(TEXT).pipeline;
const [a, , c] = steps as [Step, Step, Step];

function edited(text: string, intents: Intent[]): string {
  const result = pipelineEditsFor(text, intents, 'sales');
  return result.ok ? applyTextEdits(text, result.edits) : result.reason;
}

const outline = (intents: Intent[]): string[] =>
  parsePipeline(edited(TEXT, intents)).pipeline.steps.map(({ id, layer, after }) => [id, layer, ...after].join(' '));

describe('steps', () => {
  test('a new one goes at the end of its layer, also in an empty file', () => {
    const values = { id: 'n', layer: 'silver', type: 'sql' } as const;
    expect(outline([addingStep(steps, values)])).toEqual(['a bronze', 'b silver a', 'n silver', 'c gold a b']);
    expect(JSON.parse(edited('', [addingStep([], values)]))).toEqual({
      version: 1,
      name: 'sales',
      warehouse: 'lake',
      steps: [values],
    });
  });

  test('a rename or a removal reaches the steps that are after it', () => {
    expect(edited(TEXT, renamingStep(steps, a, 'z'))).toBe(TEXT.replaceAll('"a"', '"z"'));
    expect(outline(removingStep(steps, a))).toEqual(['b silver', 'c gold b']);
  });

  test('one that changes layer takes its table and its comment along', () => {
    expect(outline(movingToLayer(steps, c, 'bronze'))).toEqual(['a bronze', 'c bronze a b', 'b silver a']);
    expect(edited(TEXT, movingToLayer(steps, a, 'silver')).split('\n')[3]).toBe(
      '    { "id": "a", "layer": "silver", "type": "sql", "table": "t" }, // raw',
    );
  });

  test('a newer file, and a step that has gone, are refused', () => {
    expect(edited('{ "version": 2 }', [{ kind: 'remove', path: ['name'] }])).toContain('newer Jobgraph');
    expect(edited(TEXT, [{ kind: 'remove', node: 'z', path: ['table'] }])).toContain('no step "z"');
  });
});

describe('parameter lines', () => {
  test('split at the first =, give text, and leave alone a value that was not retyped', () => {
    expect(readParamLines('url = a=b\n\nn=10\nm=10\nempty=', { n: 10 })).toEqual({
      params: { url: 'a=b', n: 10, m: '10', empty: '' },
      faults: [],
    });
  });

  test('name the lines that are left out', () => {
    const { params, faults } = readParamLines('a=1\nb\n=2\na=3', {});
    expect(params).toEqual({ a: '1' });
    expect(faults.map((fault) => fault.slice(0, 6))).toEqual(['Line 2', 'Line 3', 'Line 4']);
  });

  test('are not used for what they could not hold', () => {
    expect(paramLines({ a: 1, b: 'x=y' })).toBe('a=1\nb=x=y');
    expect([{ 'a=b': '' }, { a: 'two\nlines' }, { ' a': '' }].map(paramLines)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});
