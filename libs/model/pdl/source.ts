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

/** Reads UTF-8 or UTF-16, with or without a byte order mark, and any style of line ending. */
export function decodeSource(file: string, bytes: Uint8Array): Source {
  const encoding = encodingOf(bytes);
  const source = new Source(file, new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n'));
  const damaged = source.text.indexOf('\ufffd');
  if (damaged >= 0 && !isValid(bytes, encoding)) {
    throw source.error(damaged, `this is not valid ${encoding.toUpperCase()} text: save the file as UTF-8`);
  }
  return source;
}

/** Without a mark, UTF-16 shows in the zero byte of the first character, which is ASCII in every model file. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}

function isValid(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
