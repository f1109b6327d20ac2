/** A job that passed its lints with warnings, and still cannot be run. */
export class CompileError extends Error {
  node: string | undefined;
}
