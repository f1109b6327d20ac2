import path from 'node:path';
import type { Command } from 'commander';
import { publishNotebook } from '../runner/pipelines/publish';
import { printable } from './terminal';

export function registerPublish(program: Command): void {
  program
    .command('publish')
    .description('freeze a notebook as its next version, for pipelines to run')
    .argument('<notebook>', 'an .ipynb file')
    .action(async (notebook: string) => {
      const { version, file, isNew, warning } = await publishNotebook(notebook);
      console.log(
        isNew
          ? `Published version ${version} as ${path.relative('', file)}. Commit that file.`
          : `Nothing has changed since version ${version}.`,
      );
      if (warning) console.error(printable(`A step will refuse this version. ${warning}`));
    });
}
