export type FailureCode =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'notFound'
  | 'methodNotAllowed'
  | 'conflict'
  | 'gone'
  | 'precondition'
  | 'tooLarge'
  | 'unsupportedMediaType'
  | 'misdirected'
  | 'rejected'
  | 'overloaded'
  | 'unsupported'
  | 'unavailable';

/** An expected failure of a whole request or command. Its message is written for the user; each protocol picks the status. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly code: FailureCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function isFailure(error: unknown, code: FailureCode): error is Failure {
  return error instanceof Failure && error.code === code;
}

/** The result of the work, or nothing if it fails in this one way. */
export async function unlessFailure<T>(code: FailureCode, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (isFailure(error, code)) return undefined;
    throw error;
  }
}
