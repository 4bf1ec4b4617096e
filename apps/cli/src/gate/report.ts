import { appendTo } from '#base/multimap';
import type { Break } from './breaks.js';
import type { Reach } from './reach.js';

export interface JudgedBreak extends Break, Reach {
  /** `contained` if it reaches nothing outside the change. */
  readonly status: 'blocking' | 'allowed' | 'contained';
  /** Why it is allowed. */
  readonly reason?: string;
}

/** The message is the gate's own. Only the details hold text from the files or the catalog. */
export interface Remark {
  readonly message: string;
  readonly details: readonly string[];
}

/** It is also the shape of `--json`. */
export interface GateReport {
  readonly verdict: 'pass' | 'fail' | 'unknown';
  readonly breaks: readonly JudgedBreak[];
  /** Why the gate cannot tell. */
  readonly doubts: readonly Remark[];
  readonly warnings: readonly Remark[];
  /** The `--map` rules that would make known datasets of new ones. */
  readonly suggestedMaps: readonly string[];
  readonly displayNames: Readonly<Record<string, string>>;
}

/** Gathers remarks, each message once. */
export class Remarks {
  private readonly kept = { doubts: new Map<string, string[]>(), warnings: new Map<string, string[]>() };

  doubt(message: string, detail: string): void {
    appendTo(this.kept.doubts, message, detail);
  }

  warn(message: string, detail: string): void {
    appendTo(this.kept.warnings, message, detail);
  }

  list(kind: 'doubts' | 'warnings'): Remark[] {
    return [...this.kept[kind]].map(([message, details]) => ({ message, details: [...new Set(details)] }));
  }
}
