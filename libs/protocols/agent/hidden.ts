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

export async function withoutHidden(caller: Caller, lines: readonly string[]): Promise<readonly string[]> {
  const hidden = await hiddenIn(caller, lines);
  return hidden.size === 0 ? lines : lines.map((line) => line.replace(URN, (urn) => (hidden.has(urn) ? HIDDEN : urn)));
}

/** For each value, whether it names an asset that the caller may not read. */
export async function referToHidden(caller: Caller, values: readonly unknown[]): Promise<boolean[]> {
  const hidden = await hiddenIn(caller, values);
  return values.map((value) => hidden.size > 0 && urnsIn(value).some((urn) => hidden.has(urn)));
}

async function hiddenIn({ catalog, principal }: Caller, value: unknown): Promise<ReadonlySet<string>> {
  if (principal.readScope === null) return new Set();
  const assetNamed = (text: string): string | undefined => {
    try {
      return catalog.locate(assetOf(text.replace(/[,;.]$/, ''))).urn;
    } catch {
      return undefined;
    }
  };
  const texts = [...new Set(urnsIn(value))].filter((text) => !LABEL_TYPES.has(entityTypeOf(text)));
  const assets = texts.map(assetNamed);
  const readable = new Set(
    await catalog.permitted(
      principal,
      'READ',
      assets.filter((urn) => urn !== undefined),
    ),
  );
  return new Set(texts.filter((_, at) => !readable.has(assets[at] ?? '')));
}

function urnsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.match(URN) ?? [];
  return typeof value === 'object' && value !== null ? Object.entries(value).flat().flatMap(urnsIn) : [];
}
