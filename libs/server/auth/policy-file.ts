import { statSync } from 'node:fs';
import { Failure, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import { readTextFile } from '#base/text-file';
import { parseAuthDocument, readAuthDocument } from './auth-file.js';
import { Policy } from './policy.js';

export type ReloadLogger = Pick<Logger, 'info' | 'warn' | 'error'>;

/** The auth file as it is now. It is looked at for each request rather than watched, so a revoked token is never let in. */
export class PolicyFile {
  private stamp: string;
  private policy: Policy;
  private checkedAt = 0;

  /** Throws if the file is missing or wrong. Later, such a file is logged and the last good one stays in force. */
  constructor(
    readonly path: string,
    private readonly logger: ReloadLogger,
  ) {
    this.stamp = stampOf(path);
    this.policy = load(path);
  }

  current(maxAgeMs = 0): Policy {
    const now = performance.now();
    if (now - this.checkedAt < maxAgeMs) return this.policy;
    this.checkedAt = now;
    const stamp = stampOf(this.path);
    if (stamp !== this.stamp) this.reload(stamp);
    return this.policy;
  }

  private reload(stamp: string): void {
    this.stamp = stamp;
    try {
      this.policy = load(this.path);
      this.logger.info(`reloaded ${this.path}`);
    } catch (error) {
      this.logger.error(`the last good auth file stays in force: ${messageOf(error)}`);
    }
  }
}

function load(path: string): Policy {
  let text: string;
  try {
    text = readTextFile(path);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure('invalid', `--auth: ${messageOf(error)}; \`cadastre token create\` writes a first file`);
  }
  return new Policy(readAuthDocument(path, parseAuthDocument(path, text)));
}

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeNs } = statSync(path, { bigint: true });
    return `${ino} ${size} ${ctimeNs}`;
  } catch (error) {
    return messageOf(error);
  }
}
