import path from 'node:path';
import type { Command } from 'commander';
import { publishNotebook } from '../runner/pipelines/publish';

export function registerPublish(program: Command): void {
  program
    .command('publish')
    .description('freeze a notebook as its next version, for pipelines to run')
    .argument('<notebook>', 'an .ipynb file, or a .py or .sql notebook from Databricks')
    .action(async (notebook: string) => {
      const { version, file, isNew } = await publishNotebook(notebook);
      console.log(
        isNew
          ? `Published version ${version} as ${path.relative('', file)}. Commit that file.`
          : `Nothing has changed since version ${version}.`,
      );
    });
}
