/** A small pipeline and the files that its steps name, for the tests of the linter and the language service. */
import { printJob } from '../../core/syntax/print-json';
import type { JsonObject } from '../../core/syntax/json';
import { freeze } from '../../core/pipeline/model/published';
import type { DocumentService } from '../../core/service/document-service';
import { flow } from './lint';
import { chain, Project } from './projects';

const version = (number: number, source: string): Promise<string> =>
  freeze({ cells: [{ cell_type: 'code', source, metadata: {} }], metadata: {} }, number, new Date(0));

const files = {
  'ingest.job.json': flow({ output: { path: 'bronze.orders' } }),
  'needy.job.json': flow({ source: { path: 'data/{region}/{run_id}' }, top: { params: { region: {} } } }),
  'broken.job.json': flow({ output: { mode: 'merge' } }),
  'report.job.json': chain('lake/silver/reported', [{ type: 'select', columns: ['twice'] }], 'out/report'),
  'score.versions/v1.ipynb': await version(1, 'print(1)'),
  'score.versions/v2.ipynb': await version(2, 'print(2)'),
  'shell.versions/v1.ipynb': await version(1, '%pip install scipy'),
};
const clusters = { defaultName: 'local', all: ['local', 'prod'].map((name) => ({ name, profile: {} })) };
const project = await Project.of(files, clusters);

export const INGEST = { id: 'ingest', layer: 'bronze', type: 'job', job: 'ingest.job.json' };
export const CLEAN = {
  id: 'clean',
  layer: 'silver',
  type: 'sql',
  query: 'SELECT id, qty * 2 AS twice FROM bronze.orders',
  table: 'orders',
};
export const SCORE = {
  id: 'score',
  layer: 'gold',
  type: 'notebook',
  notebook: 'score.ipynb',
  version: 2,
  table: 'scores',
};

export const pipelineText = (steps: JsonObject[], top: JsonObject = {}): string =>
  printJob({ version: 1, name: 'test', warehouse: 'lake', ...top, steps });

export const pipelineService = async (text: string): Promise<DocumentService> =>
  (await project.write({ 'test.pipeline.json': text })).open('test.pipeline.json');
