import { parse } from 'yaml';
import { z } from 'zod';
import { Failure, messageOf } from '#base/errors';
import { readTextFile } from '#base/text-file';
import { matchesGlob } from '#core/access';

const ENVIRONMENTS = 'DEV TEST QA UAT EI PRE STG NON_PROD PROD CORP RVW PRD TST SIT SBX SANDBOX CERT'.split(' ');

const naming = {
  platform: z.string().min(1).optional(),
  instance: z.string().min(1).optional(),
  env: z.string().toUpperCase().pipe(z.enum(ENVIRONMENTS)).optional(),
  case: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['lower', 'upper', 'keep']))
    .optional(),
};

const rule = z.strictObject({
  match: z.string().min(1),
  ...naming,
  paths: z.array(z.string().min(1)).optional(),
  /** For the tables that symlinks place in a storage namespace. */
  tables: z.strictObject(naming).optional(),
});

const file = z.strictObject({ namespaces: z.array(rule) });

export type Rule = Partial<z.output<typeof rule>>;

/** What an event cannot say of a namespace. The first rule that matches it counts, whatever its letter case. */
export type Mapping = (namespace: string) => Rule;

export function mappingOf(rules: readonly z.output<typeof rule>[]): Mapping {
  const globs = rules.map(({ match }) => match.toLowerCase());
  return (namespace) => rules[globs.findIndex((glob) => matchesGlob(glob, namespace.toLowerCase()))] ?? {};
}

export function readMapping(path: string): Mapping {
  try {
    return mappingOf(file.parse(parse(readTextFile(path), { merge: true })).namespaces);
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${z.core.toDotPath(issue.path) || 'the file'}: ${issue.message}` : messageOf(error);
    throw new Failure('invalid', `--openlineage ${path}: ${cause}`);
  }
}
