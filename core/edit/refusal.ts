/** An edit that cannot be made. Its message is for the user. */
export class Refusal extends Error {}

export type OrRefusal<Result> = ({ ok: true } & Result) | { ok: false; reason: string };

export function orRefusal<Result extends object>(attempt: () => Result): OrRefusal<Result> {
  try {
    return { ok: true, ...attempt() };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, reason: error.message };
    throw error;
  }
}
