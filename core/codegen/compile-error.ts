/** A job that passed its checks with warnings, and still cannot be run. */
export class CompileError extends Error {
  node: string | undefined;
}
