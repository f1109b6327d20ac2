import { failureOf } from '../core/run/failure';
import { createProgram } from './program';

// A reader such as `head` may leave early. A run must still reach its end, and stop its cluster.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const program = createProgram();
program.parseAsync().catch((error: unknown) => {
  console.error(failureOf(error).message);
  process.exitCode = 1;
});
