/** A place in a model's files. Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const MAX_MESSAGES = 20;

/** Why a model cannot be used. Each message starts with the place it is about. */
export class ModelError extends Error {
  override readonly name = 'ModelError';

  constructor(readonly messages: readonly string[]) {
    const hidden = messages.length - MAX_MESSAGES;
    super([...messages.slice(0, MAX_MESSAGES), ...(hidden > 0 ? [`and ${hidden} more`] : [])].join('\n'));
  }
}

export function located({ file, line, column }: Location, message: string): string {
  return `${file}:${line}:${column}: ${message}`;
}

export function startOf(file: string): Location {
  return { file, line: 1, column: 1 };
}

/** The text of a file, able to say where an offset is. */
export class Source {
  private lineStarts?: number[];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  locate(offset: number): Location {
    const starts = (this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file: this.file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  }

  error(offset: number, message: string): ModelError {
    return new ModelError([located(this.locate(offset), message)]);
  }
}
