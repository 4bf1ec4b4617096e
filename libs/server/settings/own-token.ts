import { readTextFile } from '#base/text-file';

/** The token that this server presents to others. One from `--token-file` can be replaced without a restart. */
export class OwnToken {
  value: string | undefined;

  constructor(private readonly settings: { readonly token?: string; readonly tokenFile?: string }) {
    this.value = settings.token;
  }

  /** For after a refusal. A file that is missing or empty may be half replaced, so the old token stays. */
  reload(): void {
    if (this.settings.tokenFile === undefined) return;
    try {
      this.value = readTextFile(this.settings.tokenFile).trim() || this.value;
    } catch {
      // The refusal is what gets reported, and the next one reads the file again.
    }
  }
}
