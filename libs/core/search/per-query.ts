import type { Session } from './session.js';

/** Remembers a lookup's answers for one query, which may repeat a criterion in each group of its filter. */
export function perQuery<Key, Value>(
  find: (session: Session, key: Key) => Value,
): (session: Session, key: Key) => Value {
  const caches = new WeakMap<Session, Map<string, Value>>();
  return (session, key) => {
    const cache = caches.get(session) ?? new Map<string, Value>();
    const text = JSON.stringify(key);
    caches.set(session, cache);
    if (!cache.has(text)) cache.set(text, find(session, key));
    return cache.get(text) as Value;
  };
}
