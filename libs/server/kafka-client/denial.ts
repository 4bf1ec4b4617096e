import { messageOf } from '#base/errors';

/** Kafka's ACLs forbid something. The message names the operation and the resource, which kafkajs's does not. */
export class Denial extends Error {}

/** For a `catch`: throws a `Denial` if ACLs caused the error, and otherwise the error itself. */
export function explainDenial(operation: 'Read' | 'Write', topics: readonly string[], group?: string) {
  return (cause: unknown): never => {
    // kafkajs wraps some errors, and then keeps only their text.
    const resource = /(Topic|Group) authorization failed/.exec(messageOf(cause))?.[1];
    if (resource === undefined) throw cause;
    const name = resource === 'Group' ? `group ${group}` : `topic ${topics.join(' or ')}`;
    throw new Denial(`Kafka's ACLs do not allow ${operation} on ${name}`, { cause });
  };
}
