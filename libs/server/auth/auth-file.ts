import { parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { didYouMean, Failure, quote } from '#base/errors';
import { hintFor } from '#base/text-file';
import { formatUrn, parseUrn } from '#base/urn';
import { ACTIONS, OPERATIONS, type Grant } from '#core/access';
import { SCHEMAS, TABLE_ENTITY } from '#core/tables';
import { oidcSettings } from './oidc-settings.js';
import { TOKEN_HASH } from './token.js';

const DRUID_TYPES = [...new Set([...SCHEMAS.values()].map(({ resourceType }) => resourceType))];

const name = z.string().regex(/^[A-Za-z0-9][\w.@+-]{0,199}$/, 'must be letters, digits and . _ @ + -');
const roleNames = z.array(z.string());

const resourceType = z
  .string()
  .refine((type) => type !== TABLE_ENTITY, 'tables are granted as DATASOURCE or EXTERNAL')
  .refine(
    (type) => type === '*' || DRUID_TYPES.includes(type) || /^[a-z]\w*$/.test(type),
    `must be *, an entity type such as dataset, or one of ${DRUID_TYPES.join(', ')}`,
  );

/** One entity of a type, by its URN or the id in that. */
const urnOf = (type: string): z.ZodType<string> =>
  z
    .string()
    .refine((text) => !text.includes('*'), `must name one ${type}: * is not a wildcard here`)
    .transform((text) => (text.startsWith('urn:') ? text : formatUrn(type, [text])))
    .refine((urn) => urn.startsWith(`urn:li:${type}:`) && parseUrn(urn).ok, `must be urn:li:${type}:ID, or that ID`);

const grant = z
  .strictObject({
    actions: z.array(z.enum(ACTIONS)).optional(),
    type: resourceType.optional(),
    name: z.string().min(1).optional(),
    domain: urnOf('domain').optional(),
    tag: urnOf('tag').optional(),
    owned: z.literal(true, 'must be true, or left out').optional(),
    hideReferences: z.literal(true, 'must be true, or left out').optional(),
    operations: z.array(z.enum(OPERATIONS)).optional(),
  })
  .transform(({ actions, type, name, operations, hideReferences, ...traits }, context): Grant => {
    const hasTraits = Object.keys(traits).length > 0;
    if (hideReferences) {
      if (!operations && !actions && !type && !name && !hasTraits) return { hideReferences };
      context.addIssue('hideReferences holds for the whole role: give it a line of its own');
      return z.NEVER;
    }
    if (operations && !actions && !type && !name && !hasTraits) return { operations };
    if (!operations && actions && (hasTraits || (type && name)))
      return { actions, type: type ?? '*', name: name ?? '*', ...traits };
    context.addIssue(
      'a grant has either actions, type and name, or actions with domain, tag or owned, or only operations',
    );
    return z.NEVER;
  });

const principal = z.strictObject({
  roles: roleNames,
  tokens: z.array(z.string().regex(TOKEN_HASH, 'must be a hash; `cadastre token create` writes one')).default([]),
});

const authFile = z.strictObject({
  roles: z
    .record(name, z.array(grant))
    .nullish()
    .transform((roles) => roles ?? {}),
  principals: z
    .record(name, principal)
    .nullish()
    .transform((principals) => principals ?? {}),
  oidc: oidcSettings.optional(),
});

export type AuthFile = z.output<typeof authFile>;

/** Errors give the place and never the text there, which may be a token pasted by mistake. */
export function parseAuthDocument(path: string, text: string): Document {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (!error) return document;
  const line = error.linePos?.[0].line ?? 1;
  throw new Failure('invalid', `${path}:${line}: not valid YAML (${error.code})${hintFor(text.split('\n')[line - 1])}`);
}

export function readAuthDocument(path: string, document: Document): AuthFile {
  const parsed = authFile.safeParse(document.toJS() ?? {});
  const fault = parsed.success ? crossCheck(parsed.data) : describeIssues(parsed.error.issues);
  if (!parsed.success || fault) throw new Failure('invalid', `${path}: ${fault}`);
  return parsed.data;
}

function describeIssues(issues: readonly z.core.$ZodIssue[]): string {
  const cause = (issue: z.core.$ZodIssue): string =>
    (issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined) ?? issue.message;
  return issues.map((issue) => `${z.core.toDotPath(issue.path) || 'the file'}: ${cause(issue)}`).join('; ');
}

function crossCheck({ roles, principals, oidc }: AuthFile): string | undefined {
  const uses = [
    ...Object.entries(principals).map(([name, { roles }]) => [`principals.${name}.roles`, roles] as const),
    ...Object.entries(oidc?.roles ?? {}).map(([value, roles]) => [`oidc.roles.${value}`, roles] as const),
    ['oidc.defaultRoles', oidc?.defaultRoles ?? []] as const,
  ];
  for (const [place, used] of uses) {
    const unknown = used.find((role) => !Object.hasOwn(roles, role));
    if (unknown !== undefined)
      return `${place}: there is no role ${quote(unknown)}.${didYouMean(unknown, Object.keys(roles))}`;
  }
  const hashes = Object.values(principals).flatMap(({ tokens }) => tokens);
  return new Set(hashes).size < hashes.length ? 'principals: one token is listed twice' : undefined;
}
