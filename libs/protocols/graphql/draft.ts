import { freeName } from './names.js';
import type { Reads } from './reads.js';

/** A resolver annotates its own source and arguments: the schema, not the compiler, makes sure of them. */
export type Resolver = (source: never, args: never, reads: Reads) => unknown;
export type Resolvers = Readonly<Record<string, Resolver>>;

export interface DraftField {
  /** In GraphQL's notation, such as `[Tag]`. */
  readonly type: string;
  readonly args?: string;
  readonly doc?: string;
  readonly resolve: Resolver;
}

export type DraftFields = Map<string, DraftField>;

/** The generated part of a schema while it is being written: its text, and the resolvers of each type. */
export class Draft {
  readonly resolvers = new Map<string, Resolvers>();
  private readonly definitions: string[] = [];
  private readonly typeNames: Set<string>;

  constructor(reservedNames: Iterable<string>) {
    this.typeNames = new Set(reservedNames);
  }

  get text(): string {
    return this.definitions.join('\n');
  }

  /** Takes the first of these type names that nothing has yet. */
  claimName(...candidates: string[]): string {
    const name = freeName(this.typeNames, ...candidates);
    this.typeNames.add(name);
    return name;
  }

  addObject(name: string, fields: DraftFields, { doc, keyword = 'type', suffix = '' }: ObjectHeading = {}): void {
    const lines = [...fields].map(
      ([field, { type, args, doc }]) => `${described(doc)}${field}${args ? `(${args})` : ''}: ${type}`,
    );
    this.definitions.push(`${described(doc)}${keyword} ${name} ${suffix} {\n${lines.join('\n')}\n}`);
    this.resolvers.set(name, Object.fromEntries([...fields].map(([field, { resolve }]) => [field, resolve])));
  }

  addEnum(name: string, symbols: readonly { name: string; doc?: string }[], doc?: string): void {
    const lines = symbols.map((symbol) => `${described(symbol.doc)}${symbol.name}`);
    this.definitions.push(`${described(doc)}enum ${name} {\n${lines.join('\n')}\n}`);
  }
}

interface ObjectHeading {
  readonly doc?: string;
  readonly keyword?: 'type' | 'interface' | 'extend type';
  readonly suffix?: string;
}

function described(doc: string | undefined): string {
  return doc ? `${JSON.stringify(doc.toWellFormed())} ` : '';
}
