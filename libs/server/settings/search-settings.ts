import { z } from 'zod';
import { Failure } from '#base/errors';
import { httpUrl, optionalText, wholeNumber, type Setting } from './setting.js';

const roles = ['serve', 'broker'] as const;

const nodes = z
  .string()
  .refine((text) => !text.includes('@'), 'must not hold a user or a password: see --search-username')
  .transform((text) => text.split(',').map((url) => url.trim()))
  .pipe(z.array(httpUrl));

export const searchSettings = {
  searchUrl: {
    description: 'OpenSearch to search in, instead of the replica; several nodes are separated by commas',
    argument: 'urls',
    roles,
    schema: nodes.optional(),
  },
  searchIndex: {
    description: 'start of index names; each catalog on one OpenSearch cluster needs its own',
    argument: 'name',
    roles,
    schema: z
      .string()
      .regex(/^[a-z0-9][a-z0-9_-]{0,99}$/, 'must be lower-case letters, digits, dashes and underscores')
      .default('cadastre'),
  },
  searchShards: {
    description: 'shards of the next index that is built',
    argument: 'number',
    roles,
    schema: wholeNumber(1, 1024).default(1),
  },
  searchTlsCa: { ...optionalText("PEM certificates to trust instead of Node's own", 'file'), roles },
  searchUsername: { ...optionalText('OpenSearch user name', 'name'), roles },
  searchPassword: {
    ...optionalText('OpenSearch password; prefer the variable, since flags show in process lists', 'password'),
    roles,
  },
} satisfies Record<string, Setting>;

type SearchValues = { readonly [Key in keyof typeof searchSettings]: z.output<(typeof searchSettings)[Key]['schema']> };

export function requireConsistentSearch(settings: SearchValues & { readonly embeddings?: string }): void {
  const { searchUrl, searchTlsCa, searchUsername, searchPassword, embeddings } = settings;
  if (!searchUrl) return;
  if ((searchUsername === undefined) !== (searchPassword === undefined))
    throw new Failure('invalid', '--search-username and --search-password go together');
  if (searchTlsCa !== undefined && !searchUrl.every((url) => /^https:/i.test(url)))
    throw new Failure('invalid', '--search-tls-ca needs an https:// --search-url');
  if (embeddings !== undefined)
    throw new Failure('invalid', '--embeddings cannot be used with --search-url: OpenSearch answers by words alone');
}
