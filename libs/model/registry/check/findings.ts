import { quote, type Problem } from '#base/errors';
import { stringifyJson, type Json } from '#base/json';

/** Checks a value and gives what to store: the same value, unless it had to be rewritten. */
export type Validator = (value: Json, findings: Findings) => Json;

interface Finding {
  readonly isWarning: boolean;
  readonly message: string;
  /** From the value outwards. */
  readonly segments: (string | number)[];
}

const MAX_FINDINGS_PER_KIND = 20;

/** What one check found. A path is put together on the way out of a bad value, so a good value pays nothing for it. */
export class Findings {
  /** How many recursive types the check is inside. */
  depth = 0;
  private readonly found: Finding[] = [];
  private problemCount = 0;

  /** Whether further problems would be dropped, so that costly messages need not be written. */
  get full(): boolean {
    return this.problemCount >= MAX_FINDINGS_PER_KIND;
  }

  /** Runs a validator on a part of the value. */
  within(segment: string | number, validator: Validator, value: Json): Json {
    const before = this.found.length;
    const checked = validator(value, this);
    for (let at = before; at < this.found.length; at++) this.found[at]?.segments.push(segment);
    return checked;
  }

  problem(message: string, field?: string): void {
    if (this.full) return;
    this.problemCount++;
    this.found.push({ isWarning: false, message, segments: field === undefined ? [] : [field] });
  }

  warning(message: string, field: string): void {
    if (this.found.length - this.problemCount < MAX_FINDINGS_PER_KIND)
      this.found.push({ isWarning: true, message, segments: [field] });
  }

  /** Reports a value of the wrong type, and gives it back. */
  mismatch(expected: string, value: Json): Json {
    this.problem(`expected ${expected}, found ${describeValue(value)}`);
    return value;
  }

  /** Text where a structure belongs is mostly that structure encoded twice, so it is not repeated: it may hold secrets. */
  wrongShape(expected: string, value: Json): Json {
    if (typeof value !== 'string') return this.mismatch(expected, value);
    this.problem(`expected ${expected}, found a string`);
    return value;
  }

  get problems(): Problem[] {
    if (this.found.length === 0) return [];
    return this.found.filter(({ isWarning }) => !isWarning).map(toProblem);
  }

  get warnings(): Problem[] {
    if (this.found.length === 0) return [];
    return this.found.filter(({ isWarning }) => isWarning).map(toProblem);
  }
}

function describeValue(value: Json): string {
  if (typeof value === 'string') return `the string ${quote(value, 60)}`;
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'number') return String(value);
  return typeof value === 'object' && value !== null ? 'an object' : stringifyJson(value);
}

function toProblem({ segments, message }: Finding): Problem {
  const path = segments.reduceRight<string>((outer, segment) => {
    if (typeof segment === 'number') return `${outer}[${segment}]`;
    if (!/^[\w$]{1,100}$/.test(segment)) return `${outer}[${quote(segment, 100)}]`;
    return outer ? `${outer}.${segment}` : segment;
  }, '');
  return { path, message };
}
