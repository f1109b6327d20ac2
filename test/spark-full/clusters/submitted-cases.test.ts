import { test } from 'vitest';
import { casesOf } from '../../support/cases';
import { expectCase } from '../../support/expect-case';

// Each job starts a Spark of its own, so of the later kinds only those are run that depend on how a script arrives.
const DIFFERING = ['error-names-its-step', 'python-step'];
const differing = [...casesOf('faults'), ...casesOf('graph')].filter(({ name }) => DIFFERING.includes(name));

test.concurrent.each([...casesOf('language'), ...casesOf('safety'), ...differing])(
  'under spark-submit: $name',
  (example) => expectCase(example, 'submit'),
);
