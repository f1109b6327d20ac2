import { describe, test } from 'vitest';
import { CASE_KINDS, casesOf } from '../support/cases';
import { expectCase } from '../support/expect-case';
import { describeInMatrix } from '../support/spark';

describeInMatrix('the cases', (on) => {
  describe.each(CASE_KINDS)('%s', (kind) => {
    test.each(casesOf(kind))('$name', (example) => expectCase(example, on));
  });
});
