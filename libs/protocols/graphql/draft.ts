import type { GraphQLResolveInfo } from 'graphql';
import { freeName } from './names.js';
import type { Reads } from './reads.js';

/** A resolver annotates its own source and arguments: the schema, not the compiler, makes sure of them. */
export type Resolver = (source: never, args: never, reads: Reads, info: GraphQLResolveInfo) => unknown;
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
  private readonly objects = new Map<string, ObjectHeading & { readonly fields: DraftFields }>();
  private readonly enums: string[] = [];
  private readonly typeNames: Set<string>;

  constructor(
    reservedNames: Iterable<string>,
    /** By the name of an entity type or the full name of a PDL type: what it is called in place of its usual name. */
    private readonly renamed: ReadonlyMap<string, string> = new Map(),
  ) {
    this.typeNames = new Set(reservedNames);
  }

  get text(): string {
    const objects = [...this.objects].map(([name, { fields, doc, keyword = 'type', suffix = '' }]) => {
      const lines = [...fields].map(
        ([field, { type, args, doc }]) => `${described(doc)}${field}${args ? `(${args})` : ''}: ${type}`,
      );
      return `${described(doc)}${keyword} ${name} ${suffix} {\n${lines.join('\n')}\n}`;
    });
    return [...this.enums, ...objects].join('\n');
  }

  /** Takes the first of these type names that nothing has yet. */
  claimName(id: string, candidates: readonly string[]): string {
    const renamed = this.renamed.get(id);
    const name = freeName(this.typeNames, ...(renamed ? [renamed] : candidates));
    this.typeNames.add(name);
    return name;
  }

  addObject(name: string, fields: DraftFields, heading: ObjectHeading = {}): void {
    this.objects.set(name, { ...heading, fields });
  }

  /** They can still be changed. */
  fieldsOf(typeName: string): DraftFields | undefined {
    return this.objects.get(typeName)?.fields;
  }

  addEnum(name: string, symbols: readonly { name: string; doc?: string }[], doc?: string): void {
    const lines = symbols.map((symbol) => `${described(symbol.doc)}${symbol.name}`);
    this.enums.push(`${described(doc)}enum ${name} {\n${lines.join('\n')}\n}`);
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
