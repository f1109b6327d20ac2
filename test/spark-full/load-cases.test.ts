import { test } from 'vitest';
import { casesOf } from '../support/cases';
import { expectCase } from '../support/expect-case';
import { describeOnEngines } from '../support/spark';

const cases = casesOf('loads');
const byKey = cases.filter(({ name }) => ['changes-out-of-order', 'history'].includes(name));

describeOnEngines('the cases of loads', (on) => {
  test.each(cases)('$name', (example) => expectCase(example, on));
  test.each(byKey)('$name on Iceberg', (example) =>
    expectCase(example, on, (text) => text.replaceAll('"delta"', '"iceberg"')),
  );
});
