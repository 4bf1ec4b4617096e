import { assetOf, entityTypeOf } from '#base/urn';
import type { Context } from './tool.js';

// A readable value may refer to an asset that is not, as a list of upstreams or a foreign key does. Other APIs give stored values
// whole. Replies leave such references out, since an assistant repeats what it is told.

export const HIDDEN = '(an asset that you may not read)';

/** Owners and labels are part of what an asset is, so whoever may read it sees them. */
const LABEL_TYPES = new Set([
  'corpGroup',
  'corpuser',
  'dataPlatform',
  'dataPlatformInstance',
  'domain',
  'glossaryTerm',
  'ownershipType',
  'structuredProperty',
  'tag',
]);
/** With a key in parentheses, nested up to three deep, or else whatever follows: the text may have been cut. */
const URN = /urn:li:\w+:(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^\s`"\]]+)/g;

type Caller = Pick<Context, 'catalog' | 'principal'>;

export function withoutHidden(caller: Caller, text: string): string {
  if (caller.principal.readScope === null) return text;
  return text.replace(URN, (urn) => (mayShow(caller, urn.replace(/[,;.]$/, '')) ? urn : HIDDEN));
}

export function refersToHidden(caller: Caller, value: unknown): boolean {
  if (typeof value === 'string') return withoutHidden(caller, value) !== value;
  if (caller.principal.readScope === null || typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some((entry) => entry.some((each) => refersToHidden(caller, each)));
}

function mayShow({ catalog, principal }: Caller, urn: string): boolean {
  if (LABEL_TYPES.has(entityTypeOf(urn))) return true;
  try {
    catalog.locateFor(principal, 'READ', assetOf(urn));
    return true;
  } catch {
    return false;
  }
}
