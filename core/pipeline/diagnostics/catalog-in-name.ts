import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { replaceWord } from '../../diagnostics/framework/fixes';
import { asText } from '../../syntax/json';
import { LAYERS } from '../model/fields';
import type { PipelineContext } from '../model/lint-context';
import { readingField } from '../model/load-step';

const FULL_NAME = new RegExp(`(?<![\\w./-])(\`?([\\w-]+)\`?\\.)(\`?(?:${LAYERS.join('|')})\`?\\.\`?\\w+\`?)`, 'gi');

export const catalogInName: Diagnostic<PipelineContext> = {
  code: 'catalog-in-name',
  severity: 'error',
  help: 'A step names a table with the pipeline’s own `catalog`. It would pass for a table of somewhere else, and so escape the order of the steps and the guards of a retry.',
  fixHelp: 'Takes the catalog out of a query.',
  *diagnose({ json: { pipeline }, steps }) {
    const catalog = pipeline.catalog?.toLowerCase();
    if (catalog === undefined || catalog === 'spark_catalog') return;
    for (const owner of steps) {
      const ofJob = owner.job?.job.nodes.flatMap(({ values }) => [asText(values.path), asText(values.query)]) ?? [];
      const ofCells = owner.notebook?.cells?.map(({ source }) => source) ?? [];
      const text = [asText(owner.values.query), ...ofJob, ...ofCells].join('\n');
      const found = [...text.matchAll(FULL_NAME)].find((match) => match[2]?.toLowerCase() === catalog);
      if (!found) continue;
      const { 0: whole, 1: prefix = '', 3: table, index: start } = found;
      const place = { owner, path: [readingField(owner)] };
      const message = `Write ${whole} as ${table}. The pipeline’s "catalog" says where that is.`;
      const word = { start, end: start + prefix.length };
      const fix = replaceWord(`Change to ${table}`, place, asText(owner.values.query), word, '');
      yield { ...place, message, ...(owner.type === 'sql' && { word, fixes: [fix] }) };
    }
  },
};
