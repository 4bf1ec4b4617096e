import { quote } from '#base/errors';
import type { Location, ModelError, Source } from './source.js';

export interface Token {
  readonly kind: 'name' | 'property' | 'string' | 'number' | 'punctuation' | 'end';
  /** As written, backticks and quotes included. */
  readonly text: string;
  readonly offset: number;
  /** The doc comment just before it. */
  readonly doc?: string;
}

const IDENTIFIER = /(?:[A-Za-z_]\w*|`[A-Za-z_]\w*`)/.source;
const SEGMENT = /(?:[\w-]+|`[^`\n]+`)/.source;
const PATTERNS: readonly (readonly [Token['kind'], RegExp])[] = [
  ['punctuation', /[{}[\]:=]/y],
  ['name', new RegExp(`${IDENTIFIER}(?:\\.${IDENTIFIER})*`, 'y')],
  ['string', /"[^"\\]*(?:\\.[^"\\]*)*"/sy],
  ['property', new RegExp(`@${SEGMENT}(?:\\.${SEGMENT})*`, 'y')],
  ['number', /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y],
];
/** Commas are whitespace in PDL, inside JSON values too. */
const BLANK = /[\s,]+|\/\/[^\n]*/y;
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The tokens of a PDL or JSON file, read on demand, so that the first error in the text is the one reported. */
export class Tokens {
  private readonly ahead: Token[] = [];
  private offset = 0;

  constructor(private readonly source: Source) {}

  peek(distance = 0): Token {
    for (;;) {
      const token = this.ahead[distance];
      if (token) return token;
      this.ahead.push(this.scan());
    }
  }

  next(): Token {
    return this.ahead.shift() ?? this.scan();
  }

  /** Takes the next token if it is this keyword or punctuation. */
  accept(text: string): boolean {
    if (this.peek().text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string, purpose: string): void {
    if (!this.accept(text)) throw this.unexpected(`"${text}" ${purpose}`);
  }

  unexpected(expected: string): ModelError {
    const token = this.peek();
    const found =
      token.kind === 'end' ? 'the end of the file' : token.kind === 'string' ? 'a string' : quote(token.text, 60);
    return this.error(token, `expected ${expected}, found ${found}`);
  }

  error(token: Token, message: string): ModelError {
    return this.source.error(token.offset, message);
  }

  locate(token: Token): Location {
    return this.source.locate(token.offset);
  }

  private scan(): Token {
    const doc = this.skipToToken();
    const { offset } = this;
    if (offset >= this.source.text.length) return { kind: 'end', text: '', offset };
    for (const [kind, pattern] of PATTERNS) {
      const text = this.match(pattern);
      if (text !== undefined) return { kind, text, offset, doc };
    }
    const [character = ''] = this.source.text.slice(offset, offset + 2);
    throw this.source.error(
      offset,
      character === '"' ? 'this string is never closed' : `unexpected character ${quote(character)}`,
    );
  }

  /** Gives the last doc comment on the way. */
  private skipToToken(): string | undefined {
    const { text } = this.source;
    let doc: string | undefined;
    for (;;) {
      if (this.match(BLANK) !== undefined) continue;
      if (!text.startsWith('/*', this.offset)) return doc;
      const end = text.indexOf('*/', this.offset + 2);
      if (end < 0) throw this.source.error(this.offset, 'this comment is never closed');
      if (text[this.offset + 2] === '*') doc = docText(text.slice(this.offset + 3, end)) || doc;
      this.offset = end + 2;
    }
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const text = pattern.exec(this.source.text)?.[0];
    this.offset += text?.length ?? 0;
    return text;
  }
}

function docText(comment: string): string {
  return comment
    .replace(/\*$/, '')
    .replace(/^[ \t]*\* ?/gm, '')
    .trim()
    .replace(/&(?:#(\d{1,5})|(amp|lt|gt|quot|apos));/g, (entity, code?: string, name?: string) =>
      code ? String.fromCodePoint(Number(code)) : (ENTITIES[name ?? ''] ?? entity),
    );
}
