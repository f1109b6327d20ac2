import { expect, test } from 'vitest';
import { clientFor } from '../../../core/clusters/connect-client';

test.each([
  ['4.1.0', '4.1.4', 'own'],
  ['4.2.0-preview1', '4.1.4', 'own'],
  ['4.10.0', '4.9.1', 'own'],
  ['4.0.1-amzn-0', '4.1.4', { requirement: 'pyspark-client==4.0.*' }],
  ['4.3.0', '5.0.0.dev1', { requirement: 'pyspark-client==4.3.*' }],
  ['3.5.2', '4.1.4', 'none'],
  ['3.5.2', '3.5.10', 'own'],
])('a server of Spark %s, from PySpark %s', (server, own, client) => {
  expect(clientFor(server, own)).toEqual(client);
});
