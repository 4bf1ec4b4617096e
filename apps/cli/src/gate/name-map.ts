import { Failure, quote } from '#base/errors';

/** One `--map FROM=TO`. */
interface Rule {
  readonly text: string;
  readonly from: string;
  readonly to: string;
  readonly pattern: RegExp;
}

/** In JSON text, also inside a column's URN or a patch's path. No part of a dataset's URN holds a comma. */
const DATASET_URN = /(urn:li:dataset:\(urn:li:dataPlatform:[^,"]+,)([^,]+),(\w+)\)/g;
const DATASET_KEY = /\{(?:"(?:platform|name|origin)":"(?:[^"\\]|\\.)*",?){3}\}/g;

/** Rewrites the names that datasets have in CI to those that the catalog knows. For each name, the first rule that fits counts. */
export class NameMap {
  private readonly rules: readonly Rule[];
  private readonly used = new Set<Rule>();

  constructor(rules: readonly string[]) {
    this.rules = rules.map(parseRule);
  }

  /** Takes a URN, or JSON text that holds some. */
  apply(text: string): string {
    if (this.rules.length === 0) return text;
    return text
      .replace(
        DATASET_URN,
        (_urn, head: string, name: string, env: string) => `${head}${this.nameOf(name)},${this.environmentOf(env)})`,
      )
      .replace(DATASET_KEY, (key) => {
        const { platform, name, origin } = JSON.parse(key) as Record<string, string | undefined>;
        if (!platform || !name || !origin) return key;
        return JSON.stringify({ platform, name: this.nameOf(name), origin: this.environmentOf(origin) });
      });
  }

  unused(): string[] {
    return this.rules.filter((rule) => !this.used.has(rule)).map(({ text }) => text);
  }

  private nameOf(name: string): string {
    const rule = this.rules.find(({ pattern }) => pattern.test(name));
    if (!rule) return name;
    this.used.add(rule);
    return name.replace(rule.pattern, (_match, starred: string) => rule.to.split('*').join(starred));
  }

  private environmentOf(environment: string): string {
    const rule = this.rules.find(({ from }) => from === environment);
    if (rule) this.used.add(rule);
    return rule?.to ?? environment;
  }
}

function parseRule(text: string): Rule {
  const refuse = (why: string): Failure => new Failure('invalid', `--map ${quote(text)}: ${why}`);
  const sides = text.split('=').map((side) => side.trim().replace(/^\.|\.$/g, ''));
  const [from, to] = sides;
  if (!from || !to || sides.length > 2) throw refuse('write it as FROM=TO, such as ci_42=analytics');
  if (/[,()"\\\p{Cc}]/u.test(from + to)) throw refuse('give parts of a name, such as a schema, and not of a URN');
  const pieces = from.split('*').map((piece) => piece.replace(/[$^.+?[\]{}|]/g, '\\$&'));
  if (pieces.length > 2) throw refuse('FROM may have one *');
  if (to.includes('*') && pieces.length === 1) throw refuse('a * in TO stands for what the one in FROM matched');
  // `ci_*` is meant for schemas, and must leave a table called `ci_builds` alone.
  const end = pieces.length === 2 && !from.includes('.') ? '(?=\\.)' : '(?=\\.|$)';
  return { text, from, to, pattern: new RegExp(`(?<=^|\\.)${pieces.join('([^.]*)')}${end}`, 'i') };
}
