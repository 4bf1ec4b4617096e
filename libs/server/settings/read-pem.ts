import { Failure, messageOf } from '#base/errors';
import { readTextFile } from '#base/text-file';

/** The text of the PEM file that a flag names, if it names one. */
export function readPem(flag: string, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  try {
    const text = readTextFile(path);
    if (text.includes('-----BEGIN ')) return text;
  } catch (error) {
    throw new Failure('invalid', `${flag} cannot be read: ${messageOf(error)}`);
  }
  throw new Failure('invalid', `${flag} must be a PEM file`);
}
