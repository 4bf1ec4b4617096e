import { statSync } from 'node:fs';
import { pause } from '#base/async';
import { messageOf } from '#base/errors';
import { filesUnder } from '#model/registry';

const MODEL_FILE = /\.(pdl|avsc|ya?ml|json|[cm]?[jt]s)$/;
const POLL_MS = 300;
const RETRY_MS = 3000;
/** Looking takes at most this share of the time, however large the folders are. */
const MAX_LOAD = 0.02;

/**
 * Notices changes to model folders. It compares listings, because file system events do not cross container mounts
 * and network drives, and miss a folder that is swapped through a link.
 */
export class FolderWatch {
  private handled: string;

  constructor(private readonly folders: readonly string[]) {
    this.handled = this.listing();
  }

  /** Calls `onChange` once a change has held still for one look, and again for as long as it answers false. */
  async run(signal: AbortSignal, onChange: () => Promise<boolean>): Promise<void> {
    let previous = this.handled;
    let waitMs = POLL_MS;
    while (await pause(waitMs, signal)) {
      const started = performance.now();
      const current = this.listing();
      waitMs = Math.max(POLL_MS, (performance.now() - started) / MAX_LOAD);
      if (current === previous && current !== this.handled) {
        if (await onChange()) this.handled = current;
        else waitMs = RETRY_MS;
      }
      previous = current;
    }
  }

  private listing(): string {
    try {
      return this.folders
        .flatMap(filesUnder)
        .filter((file) => MODEL_FILE.test(file))
        .map(stamp)
        .join('\n');
    } catch (error) {
      return messageOf(error);
    }
  }
}

function stamp(file: string): string {
  const { size, ctimeMs, mtimeMs, ino } = statSync(file);
  return `${file} ${size} ${ctimeMs} ${mtimeMs} ${ino}`;
}
