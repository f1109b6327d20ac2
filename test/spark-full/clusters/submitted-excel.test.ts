import { readFileSync } from 'node:fs';
import path from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { copy, succeeds } from '../../spark/formats/jobs';
import { scratchFolder } from '../../support/spark';
import { workbook } from '../../support/workbook';

test('under spark-submit a job reads and writes Excel', async () => {
  const folder = scratchFolder({ 'in.xlsx': workbook({ Only: [['code'], ['00123']] }) });
  const excel = (name: string) => ({ format: 'excel', path: name });
  await succeeds(copy(folder, excel('in.xlsx'), [excel('out.xlsx')], { on: 'submit' }));
  const parts = unzipSync(readFileSync(path.join(folder, 'out.xlsx')));
  expect(strFromU8(parts['xl/worksheets/sheet1.xml']!)).toContain('<t>00123</t>');
});
