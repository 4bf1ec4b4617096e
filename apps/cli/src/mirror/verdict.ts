import type { Pair } from './catalog-pair.js';
import { originOf } from './origin.js';
import { firstDifference } from './same-value.js';

export type Verdict =
  | { readonly kind: 'equal' | 'missing' | 'supplied' }
  | { readonly kind: 'onlyHere'; readonly copiedFrom?: string }
  | { readonly kind: 'olderHere' | 'newerHere'; readonly path: string };

/** How the two sides stand. In the same millisecond, a write made here wins. */
export function verdictOn({ aspectName, source, local }: Pair): Verdict {
  if (!local) return { kind: 'missing' };
  const path = source && firstDifference(aspectName, source.value, local.value);
  if (source && path === undefined) return { kind: 'equal' };
  const origin = originOf(aspectName, local);
  if (!source || path === undefined)
    return origin.kind === 'supplied' ? { kind: 'supplied' } : { kind: 'onlyHere', copiedFrom: origin.from };
  const isNewer = origin.kind === 'written' ? origin.time >= source.time : origin.time > source.time;
  return { kind: isNewer ? 'newerHere' : 'olderHere', path };
}
