import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../../../runner/config/secrets';

test('a stored secret wins over the environment, and a missing one is named', () => {
  const secrets = new Secrets({ PATH: 'stored$&' });
  expect(secrets.expand('a ${env:PATH} b')).toBe('a stored$& b');
  for (const name of ['JOBGRAPH_NOT_SET', 'toString']) {
    expect(() => secrets.require(name)).toThrow(
      expect.objectContaining({ failure: expect.objectContaining({ secret: name }) }),
    );
  }
});

test('a secret is hidden as it stands, in a URL, in JSON and line by line', () => {
  const line = fc.stringMatching(/^[a-z"\\/@ é$.+]{4,20}$/);
  fc.assert(
    fc.property(line, line, (first, second) => {
      const secrets = new Secrets({ KEY: `${first}\n${second}` });
      const value = secrets.require('KEY');
      const texts = [value, second, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)];
      expect(secrets.hideIn({ rows: texts.map((text) => [`<${text}>`]) })).toEqual({
        rows: texts.map(() => ['<***>']),
      });
    }),
    { seed: 1 },
  );
});

test('a secret that happens to be one of our words leaves an event whole', () => {
  const secrets = new Secrets({ KEY: 'failed' });
  secrets.learnFrom('${env:KEY}');
  expect(secrets.hideIn({ status: 'failed', message: 'it failed', rows: [[{ status: 'failed' }]] })).toEqual({
    status: 'failed',
    message: 'it ***',
    rows: [[{ status: '***' }]],
  });
});

test('what is left of a secret in a line that Spark cut short is hidden', () => {
  const secrets = new Secrets({ KEY: 'correct-horse-battery' });
  secrets.learnFrom('${env:KEY}');
  expect(secrets.hide("...e-battery' = 'correct-h... correct")).toBe("...***' = '***... correct");
});
