import type { JsonObject } from '../../../core/syntax/json';
import { flow, jobText, OUTPUT, SIDE, SOURCE } from '../../support/lint';
import { CHECKPOINT, COLLECT, filter, NOT_NULL, output, transforms, type DiagnosticCases } from './diagnostic-case';

const JOIN = { type: 'join', with: 'side', on: ['id'], how: 'semi' };
const REPORT = { id: 'report', type: 'report', format: 'json', path: 'out/report' };
const QUARANTINE = { id: 'bad', type: 'quarantine_invalid', format: 'json', path: 'out/bad' };
const CHECK = { type: 'check', rules: [{ rule: 'not_null', columns: ['id'] }] };
const KNOWN = { rule: 'references', columns: ['id'] };
const FIRST_QUERY = { type: 'sql', view_name: 'raw', query: 'SELECT id FROM raw' };
const LATER_QUERY = { type: 'sql', query: 'SELECT * FROM _df JOIN raw USING (id)' };
const SMALL = { schema: SIDE.schema };
const sideStep = (more: JsonObject = {}) => ({ id: 'few', input: 'side', ...filter('id > 0'), ...more });
const second = (input: string) => ({ ...OUTPUT, id: 'second', path: 'lake/second', input });
const narrowed = (code: string, rule: JsonObject = NOT_NULL) =>
  flow({ transforms: [rule], beside: [{ ...REPORT, type: 'quarantine_invalid', rules: [code] }] });

const SCALING = { type: 'python', file: 'steps.py', function: 'scale', args: { factor: 2 } };

export const GRAPH_CASES: DiagnosticCases = {
  'duplicate-id': {
    fires: [{ text: flow({ beside: [{ id: 'src', type: 'note' }] }), at: '"src"', fixedHas: '"src_2"' }],
    silent: [flow({ beside: [{ id: 'Src', type: 'note' }] })],
  },
  'unknown-input': {
    fires: [
      { text: output({ input: 'SRC' }), at: '"SRC"', fixedHas: '"input": "src"' },
      { text: output({ input: 'elsewhere' }), at: '"elsewhere"', fixedHas: '"input": "src"' },
      { text: transforms({ type: 'distinct', muted: true, input: 'scr' }), at: '"scr"', fixedHas: '"input": "src"' },
      {
        text: flow({ transforms: [CHECK], output: { input: 's1.invlid' } }),
        at: '"s1.invlid"',
        says: 'no port',
        fixedHas: '"s1.invalid"',
      },
      {
        text: flow({ transforms: [CHECK], output: { input: 's.invalid' } }),
        at: '"s.invalid"',
        fixedHas: '"s1.invalid"',
      },
      { text: output({ input: 'src.rest' }), at: '"src.rest"', says: 'no port', fixedHas: '"input": "src"' },
      { text: transforms({ type: 'check', rules: [{ ...KNOWN, in: 'scr' }] }), at: '"scr"', fixedHas: '"in": "src"' },
    ],
    silent: [
      transforms({ ...JOIN, muted: true }),
      flow({ transforms: [CHECK], beside: [second('s1.invalid')] }),
      transforms({ type: 'distinct', id: 'src.rest' }),
    ],
  },
  'multiple-inputs': {
    fires: [
      {
        text: flow({ output: { input: ['src', 'side'] }, beside: [SIDE] }),
        at: '["src", "side"]',
        fixedHas: '"input": "src"',
        leaves: ['orphan'],
      },
      {
        text: flow({ transforms: [{ ...JOIN, with: undefined, input: ['src', 'side'] }], beside: [SIDE] }),
        at: '["src", "side"]',
        fixedHas: '"input": "src", "with": "side"',
      },
      {
        text: flow({ beside: [SIDE] }).replace('"input"', '"input": "side", "input"'),
        at: '"input"',
        fixedHas: '"lake/out", "input": "src"',
        leaves: ['orphan'],
      },
    ],
    silent: [transforms({ ...JOIN, with: 'src' }), transforms({ type: 'concat', with: ['src', 'src'] })],
  },
  'invalid-link': {
    fires: [
      {
        text: flow({ transforms: [NOT_NULL], beside: [{ ...REPORT, input: 's1' }] }),
        at: '"input"',
        says: 'rules feed it',
        fixedHas: '"out/report" }',
      },
      { text: flow({ source: { input: 'out' } }), at: '"input"', fixedHas: '>" }' },
      { text: transforms({ ...filter('id > 0'), with: 'src' }), at: '"with"', fixedHas: '"id > 0" }' },
      { text: flow({ beside: [second('out')] }), at: '"out"', fixedHas: '"lake/second", "input": "src"' },
    ],
    silent: [flow({ beside: [second('src')] })],
  },
  'missing-second-input': {
    fires: [
      {
        text: flow({ transforms: [{ ...JOIN, with: undefined }], beside: [SIDE] }),
        at: '"s1"',
        fixedHas: '"with": "side"',
      },
      {
        text: flow({ transforms: [{ type: 'rule', ...KNOWN }], beside: [SIDE] }),
        at: '"s1"',
        fixedHas: '"in": "side"',
      },
      {
        text: flow({ transforms: [{ type: 'check', rules: [KNOWN] }], beside: [SIDE] }),
        at: '{',
        fixedHas: '"in": "side"',
      },
      {
        text: flow({ transforms: [{ ...LATER_QUERY, inputs: { raw: '' } }], beside: [SIDE] }),
        at: '""',
        fixedHas: '"raw": "side"',
      },
    ],
    silent: [transforms({ ...JOIN, with: undefined, muted: true })],
  },
  cycle: {
    fires: [
      {
        text: transforms({ type: 'check', rules: [{ ...KNOWN, in: 's1.invalid' }] }),
        at: '"s1.invalid"',
        fixedHas: '["id"] }',
        leaves: ['missing-second-input'],
      },
      { text: transforms({ type: 'distinct', input: 's1' }), at: '"s1"', fixedHas: '"distinct" }', leaves: ['orphan'] },
      {
        text: transforms({ type: 'distinct', input: 's3' }, { type: 'distinct' }, { type: 'distinct' }),
        at: '"s3"',
        fixedHas: '"distinct" }',
        leaves: ['orphan'],
      },
    ],
    silent: [transforms(filter('id > 0'), { ...JOIN, with: 'src' })],
  },
  orphan: {
    fires: [
      { text: flow({ beside: [SIDE] }), at: '"side"', fixedHas: '"src" }\n  ]' },
      { text: flow({ beside: [SIDE, sideStep()] }), at: '"few"', fixedHas: '"side"', leaves: ['orphan'] },
      { text: flow({ beside: [sideStep({ input: undefined })] }), at: '"few"', fixedHas: '"src" }\n  ]' },
      { text: output({ input: undefined }), at: '"out"', fixedHas: '"input": "src"' },
    ],
    silent: [
      flow({ beside: [{ id: 'n', type: 'note' }, sideStep({ input: undefined, muted: true })] }),
      flow({ transforms: [{ ...JOIN, muted: true }], beside: [SIDE] }),
      flow({ beside: [SIDE, second('side')] }),
      transforms({ ...LATER_QUERY, input: undefined, inputs: { _df: 'src', raw: 'src' } }),
    ],
  },
  'no-source': {
    fires: [
      { text: '', at: '', fixedHas: '"type": "source"', leaves: ['no-destination', 'required-field'] },
      { text: jobText([OUTPUT]), at: '"nodes"', fixedHas: '"input": "source"', leaves: ['required-field'] },
    ],
    silent: [flow()],
  },
  'no-destination': {
    fires: [
      {
        text: jobText([SOURCE, sideStep({ input: 'src' })]),
        at: '"nodes"',
        fixedHas: '"type": "destination", "input": "few"',
      },
    ],
    silent: [flow()],
  },
  'undrawn-view': {
    fires: [
      {
        text: transforms(FIRST_QUERY, LATER_QUERY),
        at: `"${LATER_QUERY.query}"`,
        fixedHas: '"inputs": { "raw": "src" }',
      },
    ],
    silent: [
      transforms(FIRST_QUERY, { ...LATER_QUERY, inputs: { raw: 'src' } }),
      transforms(FIRST_QUERY, { ...LATER_QUERY, query: 'SELECT id AS raw FROM _df' }),
    ],
  },
  'union-side-chain': {
    fires: [
      {
        text: flow({ source: SMALL, transforms: [{ type: 'union', with: 'few' }], beside: [SIDE, sideStep()] }),
        at: '"few"',
        fixedHas: '"concat"',
      },
    ],
    silent: [
      flow({ source: SMALL, transforms: [{ type: 'union', with: 'few' }], beside: [SIDE, sideStep({ muted: true })] }),
    ],
  },
  'positional-union': {
    fires: [
      {
        text: flow({ source: SMALL, transforms: [{ type: 'union', with: 'side', by: 'position' }], beside: [SIDE] }),
        at: '"position"',
        fixedHas: '"with": "side" }',
      },
    ],
    silent: [flow({ source: SMALL, transforms: [{ type: 'union', with: 'side', by: 'name' }], beside: [SIDE] })],
  },
  'different-columns': {
    fires: [
      {
        text: flow({ transforms: [{ type: 'concat', with: 'side' }], beside: [SIDE] }),
        at: '"side"',
        says: '"qty"',
        fixedHas: '"allow_missing_columns": true',
      },
    ],
    silent: [
      flow({
        source: { schema: 'NAME STRING, id INT' },
        transforms: [{ type: 'concat', with: 'side' }],
        beside: [SIDE],
      }),
    ],
  },
  'rule-placement': {
    fires: [
      {
        text: flow({ transforms: [NOT_NULL, filter('id > 0'), NOT_NULL], beside: [QUARANTINE] }),
        at: '"quarantine_invalid"',
        fixedHas: '"lake/out", "input": "check_2"',
      },
    ],
    silent: [
      flow({
        transforms: [NOT_NULL, { ...filter('id > 0'), muted: true }, NOT_NULL],
        beside: [QUARANTINE, second('src')],
      }),
      flow({ transforms: [NOT_NULL, filter('id > 0'), NOT_NULL], beside: [REPORT] }),
      flow({
        transforms: [{ ...JOIN, with: 'few' }],
        beside: [SIDE, { id: 'few', input: 'side', ...NOT_NULL }, QUARANTINE],
      }),
    ],
  },
  'reasons-column': {
    fires: [
      {
        text: flow({ transforms: [{ ...CHECK, annotate: 'Name' }], beside: [second('s1.invalid')] }),
        at: '"Name"',
        fixedHas: '"name_2"',
      },
    ],
    silent: [transforms({ ...CHECK, annotate: 'name' }), flow({ transforms: [CHECK], beside: [second('s1.invalid')] })],
  },
  'duplicate-quality-destination': {
    fires: [
      {
        text: flow({ transforms: [NOT_NULL], beside: [REPORT, { ...REPORT, id: 'again', path: 'out/again' }] }),
        at: '"report"',
        fixedHas: '"out/report" }\n',
      },
    ],
    silent: [
      flow({
        transforms: [NOT_NULL],
        beside: [REPORT, { ...REPORT, id: 'good', type: 'quarantine_valid', path: 'out/good' }],
      }),
    ],
  },
  'quality-destination-without-rules': {
    fires: [
      { text: flow({ beside: [REPORT] }), at: '"report"', fixedHas: '"src" }\n  ]' },
      {
        text: flow({ transforms: [{ ...NOT_NULL, muted: true }], beside: [REPORT] }),
        at: '"report"',
        fixedHas: '["id"] }',
      },
    ],
    silent: [flow({ transforms: [NOT_NULL], beside: [REPORT] }), flow({ transforms: [CHECK], beside: [REPORT] })],
  },
  'unknown-rule-code': {
    fires: [
      { text: narrowed('not_nul(id)'), at: '"not_nul(id)"', fixedHas: '["not_null(id)"]' },
      { text: narrowed('s1'), at: '"s1"', fixedHas: '["not_null(id)"]' },
      {
        text: narrowed('row_count', { type: 'rule', rule: 'row_count', min: 1 }),
        at: '"row_count"',
        says: 'marks no rows',
        fixedHas: '"rules": []',
      },
    ],
    silent: [narrowed('KEY', { ...NOT_NULL, code: 'KEY' })],
  },
  'collect-without-checkpoint': {
    fires: [
      {
        text: transforms(COLLECT, { ...COLLECT, as: 'more' }),
        at: '"collect"',
        fixedHas: '"type": "collect", "input": "checkpoint"',
      },
      { text: transforms({ ...CHECKPOINT, muted: true }, COLLECT), at: '"collect"', fixedHas: '"input": "checkpoint"' },
    ],
    silent: [transforms(CHECKPOINT, filter('id > 0'), COLLECT)],
  },
  'fork-without-checkpoint': {
    fires: [
      {
        text: flow({ transforms: [JOIN, filter('id > 0')], beside: [SIDE, second('s2')] }),
        at: '"s2"',
        fixedHas: '"lake/second", "input": "checkpoint"',
      },
    ],
    silent: [
      flow({ transforms: [filter('id > 0')], beside: [second('s1')] }),
      flow({ transforms: [JOIN, CHECKPOINT], beside: [SIDE, second('s2')] }),
    ],
  },
  'debug-node': {
    fires: [{ text: transforms({ type: 'debug' }), at: '"debug"', fixedHas: '"input": "src"' }],
    silent: [transforms({ type: 'debug', muted: true })],
  },
  'no-validations': {
    fires: [{ text: transforms({ ...NOT_NULL, muted: true }), at: '"nodes"' }],
    silent: [transforms(NOT_NULL), transforms({ type: 'quality_gate', rules: [{ rule: 'row_count', min: 1 }] })],
  },
  'missing-python': {
    fires: [
      { text: transforms({ ...SCALING, file: 'gone.py' }), at: '"gone.py"' },
      { text: transforms({ ...SCALING, function: 'scael' }), at: '"scael"', fixedHas: '"scale"' },
    ],
    silent: [transforms(SCALING), transforms({ ...SCALING, file: 'gone.py', muted: true })],
  },
  'python-arguments': {
    fires: [{ text: transforms({ ...SCALING, args: { factr: 2 } }), at: '"factr"', fixedHas: '"factor": 2' }],
    silent: [transforms({ ...SCALING, args: {}, inputs: { factor: 'src' } })],
  },
  'invalid-include': {
    fires: [
      { text: transforms({ type: 'include', path: 'gone.json' }, filter('made IN ({{there}})')), at: '"gone.json"' },
    ],
    silent: [transforms({ type: 'include', path: 'gone.json', muted: true })],
  },
};
