import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { printJob } from '../core/syntax/print-json';
import { PlainError } from '../core/run/failure';
import { ImportError, importJob } from '../core/sparquet/import';
import { diskFiles } from '../runner/system/disk-files';
import { readNamedFile } from './files';
import { printable } from './terminal';

export function registerImport(program: Command): void {
  program
    .command('import')
    .description('turn a job in Sparquet’s JSON into a laid-out graph')
    .argument('<spec>', 'the JSON file')
    .option('-o, --output <file>', 'the new *.job.json; by default, beside the JSON file')
    .action(async (spec: string, { output = `${spec.replace(/\.json$/i, '')}.job.json` }: { output?: string }) => {
      const folder = path.dirname(path.resolve(output));
      const specFolder = path.relative(folder, path.dirname(path.resolve(spec))).replaceAll(path.sep, '/');
      const { job, notes } = await importJob(await readNamedFile(spec), diskFiles(folder), specFolder).catch(
        (error: unknown) => {
          throw error instanceof ImportError
            ? new PlainError('config', `${spec} cannot be imported. ${error.message}`)
            : error;
        },
      );
      await mkdir(folder, { recursive: true });
      await writeFile(output, printJob(job), { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
        const cause =
          error.code === 'EEXIST'
            ? 'exists already. Remove it, or name another file with -o'
            : `cannot be written (${error.code})`;
        throw new PlainError('config', `${output} ${cause}.`);
      });
      console.log(`Wrote ${output}.`);
      for (const note of notes) console.log(printable(`- ${note}`));
    });
}
