import { once } from 'node:events';
import { stringifyJson } from '#base/json';

/** What a terminal would act on: control characters, line separators, and marks that reorder text. */
const ACTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const NAMED: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Users' text as one line that does nothing to a terminal. */
export function printable(text: string): string {
  return text.replace(
    ACTIVE,
    (character) => NAMED[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Waits for a slow reader, so that long output does not pile up in memory. */
export async function write(data: string | Buffer): Promise<void> {
  if (!process.stdout.write(data)) await once(process.stdout, 'drain').catch(() => undefined);
}

/** Everything for people passes through here or `note`, so nothing reaches a terminal unescaped. */
export async function print(lines: string | readonly string[]): Promise<void> {
  await write(
    [lines]
      .flat()
      .map((line) => `${printable(line)}\n`)
      .join(''),
  );
}

/** Escapes what `print` does; inside a JSON string that changes no value. */
export function printJson(value: unknown, layout: 'indented' | 'oneLine' = 'indented'): Promise<void> {
  return print(stringifyJson(value, layout === 'indented' ? 2 : undefined).split('\n'));
}

/** For what is not the result: it stays out of a pipe. */
export function note(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** A reader such as `head` may leave early, which is no fault. The exit code stays what the command has made it. */
export function exitOnBrokenPipe(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    note(`cadastre: cannot write the output: ${error.message}`);
    process.exit(1);
  });
  process.stderr.on('error', () => undefined);
}
