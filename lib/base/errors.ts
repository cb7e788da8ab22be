/** A problem that the user can fix. Its message is one sentence that says how; no stack is shown. */
export class UserError extends Error {
  override name = "UserError";
}

/** A failure that says what may be logged about it: its message and these fields, and no cause. */
export class DescribedError extends Error {
  override name = "DescribedError";

  constructor(message: string, readonly fields: Readonly<Record<string, unknown>>) {
    super(message);
  }
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Of the failures that `using` has piled up, the first that the user can fix, or else the pile. */
export function fixableIn(error: unknown): unknown {
  if (!(error instanceof SuppressedError)) return error;
  const parts = [error.suppressed, error.error].map(fixableIn);
  return parts.find((part) => part instanceof UserError) ?? error;
}

/** For an error that does not matter, as when the `close` that follows says all there is to say. */
export function ignore(): void {}
