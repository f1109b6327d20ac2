/** The whole job, from an empty file to its rows: a join with a side chain, two rules, a quarantine and a fork. */
import { readdir } from 'node:fs/promises';
import { expect } from 'vitest';
import type { CanvasPage } from './canvas';
import { clustersFile, SPARK } from './editor-spark';
import type { Workbench } from './workbench';

export const FILES = {
  'jobgraph.json': clustersFile(),
  'orders.csv': 'id,shop,qty\n1,1,5\n2,2,\n3,3,7\n4,1,1\n4,2,9\n',
  'shops.csv': 'shop,city,staff\n1,Porto,3\n2,Braga,2\n3,Faro,0\n',
};

export const PATH = /^(File|Folder|Path)/;

async function rowsIn(editor: Workbench, folder: string): Promise<string[]> {
  const parts = (await readdir(editor.path(folder))).filter((name) => name.startsWith('part-'));
  const texts = await Promise.all(parts.map((name) => editor.read(`${folder}/${name}`)));
  const rows = texts.flatMap((text) => text.split('\n').filter(Boolean)).map((line) => JSON.parse(line));
  return rows.map(({ id, city, qty = null }) => `${id} ${city} ${qty}`).sort();
}

export async function expectTheRightRows(canvas: CanvasPage): Promise<void> {
  const outcome = canvas.panel.getByRole('heading', { name: /^(?!Running)/ }).first();
  await outcome.waitFor(SPARK);
  expect(await outcome.innerText(), await canvas.panel.innerText()).toBe('Succeeded');
  expect(await rowsIn(canvas.editor, 'all')).toEqual(['1 Porto 5', '2 Braga null', '4 Braga 9', '4 Porto 1']);
  expect(await rowsIn(canvas.editor, 'large')).toEqual(['1 Porto 5', '4 Braga 9']);
  expect(await rowsIn(canvas.editor, 'rejects')).toEqual(['2 Braga null', '4 Braga 9', '4 Porto 1']);
}
