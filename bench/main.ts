/** `npm run bench [-- PART [OPTION…]]` runs every bench/PART.bench.ts in turn, or the one named. */
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

const [wanted, ...options] = process.argv.slice(2);
const parts = readdirSync('bench').flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

if (wanted && !parts.includes(wanted)) {
  console.error(`There is no benchmark ${wanted}. There are: ${parts.join(', ')}.`);
  process.exit(2);
}
for (const part of wanted ? [wanted] : parts) {
  console.log(`\n# ${part}\n`);
  const command = ['--import', 'tsx', 'scripts/exec.ts', `bench/${part}.bench.ts`, ...options];
  if (spawnSync(process.execPath, command, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
