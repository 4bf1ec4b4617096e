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
