import { MAX_NESTING, type Declaration, type Mention } from './declaration.js';
import { readJson } from './json-value.js';
import { readPreamble } from './preamble.js';
import type { Documented, EnumType, Field, NamedType, Type, UnionMember } from './schema.js';
import type { Location, Source } from './source.js';
import { Tokens, type Token } from './tokens.js';
import { isPrimitiveName, simpleName } from './type-graph.js';

const DECLARATION_KEYWORDS = ['record', 'enum', 'typeref', 'fixed'];
const STATEMENT_KEYWORDS = ['namespace', 'package', 'import', ...DECLARATION_KEYWORDS];

/** What is gathered while the body of one declaration is read. */
interface Draft {
  readonly includes: Mention[];
  readonly mentions: Mention[];
  readonly members: Map<string, Location>;
}

/** The named types of a PDL file, inline ones too. Throws a `ModelError` at the first syntax error. */
export function parsePdl(source: Source): Declaration[] {
  return new Parser(new Tokens(source)).file();
}

class Parser {
  private readonly declarations: Declaration[] = [];
  private readonly imports = new Map<string, string>();
  private namespace = '';
  private depth = 0;

  constructor(private readonly tokens: Tokens) {}

  file(): Declaration[] {
    do {
      this.scope();
      while (this.tokens.accept('import')) this.import();
      this.declaration(readPreamble(this.tokens));
    } while (this.tokens.peek().kind !== 'end');
    return this.declarations;
  }

  /** `package` only tells Java where to put classes. */
  private scope(): void {
    if (this.tokens.accept('namespace')) this.namespace = this.qualifiedName('a namespace');
    if (this.tokens.accept('package')) this.qualifiedName('a package');
  }

  private import(): void {
    const token = this.tokens.peek();
    const name = this.qualifiedName('the full name of a type');
    const earlier = this.imports.get(simpleName(name)) ?? name;
    if (earlier !== name) throw this.tokens.error(token, `this import has the same simple name as ${earlier}`);
    this.imports.set(simpleName(name), name);
  }

  private declaration(preamble: Documented): Type {
    const keyword = this.tokens.peek().text;
    if (!DECLARATION_KEYWORDS.includes(keyword)) throw this.tokens.unexpected('record, enum, typeref or fixed');
    this.tokens.next();
    const token = this.tokens.peek();
    const simple = this.identifier(`the ${keyword}'s name`);
    if (isPrimitiveName(simple)) throw this.tokens.error(token, `"${simple}" is the name of a primitive type`);
    const name = this.inNamespace(simple);
    const draft: Draft = { includes: [], mentions: [], members: new Map() };
    const type = { ...this.body(keyword, name, draft), ...preamble };
    this.declarations.push({ type, location: this.tokens.locate(token), ...draft });
    return { kind: 'reference', name };
  }

  private body(keyword: string, name: string, draft: Draft): NamedType {
    if (keyword === 'record') return { kind: 'record', name, fields: this.recordBody(draft) };
    if (keyword === 'enum') return { kind: 'enum', name, symbols: this.symbols(draft) };
    if (keyword === 'fixed') {
      if (!/^\d{1,9}$/.test(this.tokens.peek().text)) throw this.tokens.unexpected('a size in bytes');
      return { kind: 'fixed', name, size: Number(this.tokens.next().text) };
    }
    this.tokens.expect('=', "after the typeref's name");
    return { kind: 'typeref', name, target: this.type(draft) };
  }

  private recordBody(draft: Draft): Field[] {
    if (this.tokens.accept('includes')) {
      do this.include(draft);
      while (this.tokens.peek().text !== '{' || this.startsScope());
    }
    this.tokens.expect('{', 'to open the record');
    const fields: Field[] = [];
    while (!this.tokens.accept('}')) fields.push(this.field(draft));
    if (this.tokens.peek().text === 'includes' && !this.startsMember()) {
      const keyword = this.tokens.next();
      if (draft.includes.length > 0)
        throw this.tokens.error(keyword, '"includes" goes before or after the fields, not both');
      do this.include(draft);
      while (
        this.tokens.peek().kind === 'name' &&
        !STATEMENT_KEYWORDS.includes(this.tokens.peek().text) &&
        !this.startsMember()
      );
    }
    return fields;
  }

  private include(draft: Draft): void {
    const token = this.tokens.peek();
    const type = this.type(draft);
    if (type.kind !== 'reference') throw this.tokens.error(token, 'only a record can be included');
    draft.includes.push({ name: type.name, location: this.tokens.locate(token) });
  }

  private field(draft: Draft): Field {
    const preamble = readPreamble(this.tokens);
    const name = this.member(draft, 'field');
    this.tokens.expect(':', `after the field name ${name}`);
    const optional = this.tokens.accept('optional');
    const type = this.type(draft);
    return {
      name,
      type,
      ...(optional && { optional }),
      ...(this.tokens.accept('=') && { default: readJson(this.tokens) }),
      ...preamble,
    };
  }

  private symbols(draft: Draft): EnumType['symbols'] {
    this.tokens.expect('{', 'to open the enum');
    const symbols = [];
    while (!this.tokens.accept('}')) {
      const preamble = readPreamble(this.tokens);
      symbols.push({ name: this.member(draft, 'symbol'), ...preamble });
    }
    return symbols;
  }

  private member(draft: Draft, what: 'field' | 'symbol'): string {
    const token = this.tokens.peek();
    const name = this.identifier(`a ${what} or "}"`);
    if (name === '__proto__') throw this.tokens.error(token, `a ${what} cannot be named __proto__`);
    if (draft.members.has(name)) throw this.tokens.error(token, `the ${what} "${name}" is declared twice`);
    draft.members.set(name, this.tokens.locate(token));
    return name;
  }

  private type(draft: Draft, preamble = readPreamble(this.tokens)): Type {
    const token = this.tokens.peek();
    if (++this.depth > MAX_NESTING) throw this.tokens.error(token, `types nest more than ${MAX_NESTING} levels`);
    const type = this.typeAt(token, draft, preamble);
    this.depth--;
    return type;
  }

  private typeAt(token: Token, draft: Draft, preamble: Documented): Type {
    if (DECLARATION_KEYWORDS.includes(token.text)) return this.declaration(preamble);
    if (this.tokens.accept('{')) return this.scopedDeclaration();
    if (this.tokens.accept('array')) return this.bracketed('array', () => ({ kind: 'array', items: this.type(draft) }));
    if (this.tokens.accept('map')) return this.bracketed('map', () => this.map(draft));
    if (this.tokens.accept('union')) return this.bracketed('union', () => this.union(token, draft));
    const written = this.qualifiedName('a type');
    if (isPrimitiveName(written)) return { kind: written };
    const name = written.includes('.') ? written : (this.imports.get(written) ?? this.inNamespace(written));
    draft.mentions.push({ name, location: this.tokens.locate(token) });
    return { kind: 'reference', name };
  }

  private scopedDeclaration(): Type {
    const outer = this.namespace;
    this.scope();
    const type = this.declaration(readPreamble(this.tokens));
    this.namespace = outer;
    this.tokens.expect('}', 'to close the scope');
    return type;
  }

  private bracketed(keyword: string, content: () => Type): Type {
    this.tokens.expect('[', `after ${keyword}`);
    const type = content();
    this.tokens.expect(']', `to close the ${keyword}`);
    return type;
  }

  private map(draft: Draft): Type {
    this.tokens.expect('string', "as the type of the map's keys");
    return { kind: 'map', values: this.type(draft) };
  }

  private union(keyword: Token, draft: Draft): Type {
    const members: UnionMember[] = [];
    while (this.tokens.peek().text !== ']') {
      const preamble = readPreamble(this.tokens);
      if (this.startsMember()) {
        const key = this.identifier('an alias');
        this.tokens.next();
        members.push({ key, aliased: true, type: this.type(draft) });
      } else members.push({ key: '', type: this.type(draft, preamble) });
    }
    if (
      members.some(({ aliased }) => aliased) &&
      members.some(({ aliased, type }) => !aliased && type.kind !== 'null')
    ) {
      throw this.tokens.error(keyword, 'give every member of this union an alias, or none');
    }
    return { kind: 'union', members };
  }

  private startsMember(): boolean {
    return this.tokens.peek().kind === 'name' && this.tokens.peek(1).text === ':';
  }

  /** Tells `includes { namespace ...` from the brace that opens the fields. */
  private startsScope(): boolean {
    return ['namespace', 'package'].includes(this.tokens.peek(1).text) && this.tokens.peek(2).text !== ':';
  }

  private inNamespace(name: string): string {
    return this.namespace ? `${this.namespace}.${name}` : name;
  }

  private identifier(expected: string): string {
    if (this.tokens.peek().text.includes('.')) throw this.tokens.unexpected(expected);
    return this.qualifiedName(expected);
  }

  private qualifiedName(expected: string): string {
    if (this.tokens.peek().kind !== 'name') throw this.tokens.unexpected(expected);
    return this.tokens.next().text.replaceAll('`', '');
  }
}
