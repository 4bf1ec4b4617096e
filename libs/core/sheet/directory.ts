import { didYouMean, ok, quote, refused, type Result } from '#base/errors';
import { groupBy } from '#base/multimap';
import { normalized } from './cells.js';

export interface Entry {
  /** A URN, or the symbol of a built-in role. */
  readonly id: string;
  /** What people may call it, the best first. */
  readonly names: readonly string[];
}

/** Each costs a pass over all names. */
const MAX_SUGGESTIONS = 100;
const MAX_CANDIDATES = 5;

/** Things of one kind, by the names that people type. */
export class Directory {
  private readonly entries: ReadonlyMap<string, Entry>;
  private readonly byName: ReadonlyMap<string, { id: string; name: string }[]>;
  private readonly suggestions = new Map<string, string>();

  constructor(
    private readonly noun: string,
    entries: readonly Entry[],
  ) {
    this.entries = new Map(entries.map(({ id, names }) => [id, { id, names: names.map(normalized) }]));
    const named = [...this.entries.values()].flatMap(({ id, names }) => names.map((name) => ({ id, name })));
    this.byName = groupBy(named, ({ name }) => folded(name));
  }

  /** The best name that leads back to it and to nothing else; failing that, its id. */
  labelOf(id: string): string {
    const isOwn = (name: string): boolean => !/[;\n]|^urn:/.test(name) && this.idsOf(name).join('\n') === id;
    return this.entries.get(id)?.names.find(isOwn) ?? id.replaceAll(';', '%3B');
  }

  has(text: string): boolean {
    return this.idsOf(text).length > 0;
  }

  /** `isHeld` vouches for a URN that a row has, though the directory lacks it. */
  find(text: string, isHeld: (urn: string) => boolean = () => false): Result<string> {
    const held = spellingsOf(text).find((urn) => urn.startsWith('urn:') && isHeld(urn));
    const [only, ...others] = held === undefined ? this.idsOf(text) : [held];
    if (only === undefined) return refused(`there is no ${this.noun} ${quote(text)}.${this.suggestionFor(text)}`);
    return others.length === 0 ? ok(only) : refused(ambiguity(text, [only, ...others]));
  }

  /** Letter case and spacing count only where they tell two apart. */
  private idsOf(text: string): string[] {
    const id = spellingsOf(text).find((spelling) => this.entries.has(spelling));
    if (id !== undefined) return [id];
    const alike = this.byName.get(folded(text)) ?? [];
    const exact = alike.filter(({ name }) => name === text);
    return [...new Set((exact.length > 0 ? exact : alike).map(({ id }) => id))];
  }

  private suggestionFor(text: string): string {
    if (!this.suggestions.has(text) && this.suggestions.size < MAX_SUGGESTIONS) {
      const known = [...this.entries.values()].flatMap(({ id, names }) => (text.startsWith('urn:') ? id : names));
      this.suggestions.set(text, didYouMean(text, known));
    }
    return this.suggestions.get(text) ?? '';
  }
}

export function ambiguity(text: string, urns: readonly string[]): string {
  const rest = urns.length > MAX_CANDIDATES ? ` or ${urns.length - MAX_CANDIDATES} more` : '';
  return `${quote(text)} could be ${urns.toSorted().slice(0, MAX_CANDIDATES).join(' or ')}${rest}. Write the URN of the one that you mean`;
}

/** A semicolon parts the names in a cell, so one in a URN is written as %3B. */
function spellingsOf(text: string): string[] {
  return [text, text.replaceAll('%3B', ';')];
}

function folded(name: string): string {
  return name.toLowerCase().replace(/\s+/g, ' ');
}
