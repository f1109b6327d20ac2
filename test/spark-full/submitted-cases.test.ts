import { test } from 'vitest';
import { casesOf } from '../support/cases';
import { expectCase } from '../support/expect-case';

// Each job starts a Spark of its own, so of the faults only the one about how a script reports is run.
const blame = casesOf('faults').filter(({ name }) => name === 'error-names-its-step');

test.concurrent.each([...casesOf('language'), ...casesOf('safety'), ...blame])('under spark-submit: $name', (example) =>
  expectCase(example, 'submit'),
);
