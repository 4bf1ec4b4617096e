import { isMap, isNode, isScalar, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { didYouMean, LIMITS, messageOf, quote } from '#base/errors';
import { nestsDeeperThan, type Json, type JsonObject } from '#base/json';
import { hintFor } from '#base/text-file';
import { located, ModelError, type Location, type Source } from '#model/pdl';

const OPERATIONS = ['*', 'UPSERT', 'CREATE', 'CREATE_ENTITY', 'UPDATE', 'DELETE', 'PATCH', 'RESTATE'] as const;

const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const text = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);

/** Unknown keys of an entity are ignored, as DataHub's own file needs. */
const ENTITY = z.object({
  name: z
    .string()
    .regex(/^[a-z][A-Za-z0-9_]*$/, 'an entity name starts with a small letter and has only letters, digits and _'),
  doc: text,
  category: text,
  keyAspect: text,
  aspects: list(z.string()),
});

const options = z
  .record(z.string(), z.json())
  .nullish()
  .transform((given) => (given ?? {}) as JsonObject);

const PLUGIN = z.strictObject({
  className: text,
  file: text,
  enabled: z.boolean().default(true),
  supportedOperations: list(z.string().toUpperCase().pipe(z.enum(OPERATIONS))),
  supportedEntityAspectNames: list(
    z.strictObject({ entityName: z.string().default('*'), aspectName: z.string().default('*') }),
  ),
  options,
});

const SEARCH = 'expected a search as one text, such as "type:dataset env:PROD"';
const search = z.string(SEARCH).trim().min(1, SEARCH);

const CHECK = z
  .strictObject({
    name: z.string('a check needs a name').regex(/^\w[\w-]{0,99}$/, "a check's name has only letters, digits, _ and -"),
    description: text,
    for: search,
    must: search.optional(),
    file: text,
    enabled: z.boolean().default(true),
    options,
  })
  .refine(({ must, file }) => (must === undefined) !== (file === undefined), 'a check has either "must" or "file"');

/** An entry that names a Java class is only counted, whatever else it holds. */
const PLUGINS = list(z.preprocess((entry) => (namesJavaClass(entry) ? null : entry), PLUGIN.nullable()));

const PLUGIN_LISTS = z.strictObject({
  aspectPayloadValidators: PLUGINS,
  mutationHooks: PLUGINS,
  mcpSideEffects: PLUGINS,
  mclSideEffects: PLUGINS,
  mcpObservers: PLUGINS,
  checks: list(CHECK),
});

const REGISTRY = z.strictObject({
  id: z
    .string()
    .regex(/^\P{C}+$/u, 'an id is one line of text')
    .nullish(),
  entities: list(ENTITY),
  events: z.unknown().optional(),
  plugins: PLUGIN_LISTS.nullish(),
});

const KNOWN_KEYS = [REGISTRY, PLUGIN_LISTS, PLUGIN, CHECK]
  .flatMap(({ shape }) => Object.keys(shape))
  .concat('entityName', 'aspectName');

export type EntityEntry = z.output<typeof ENTITY>;
export type PluginListEntry = z.output<typeof PLUGIN>;
export type CheckListEntry = z.output<typeof CHECK>;

/** An entity-registry.yml of the right shape. Whether its names mean anything is decided when registries are merged. */
export interface RegistryFile extends z.output<typeof REGISTRY> {
  /** Where the value at a path is, or else the nearest value around it. */
  locate(...path: PropertyKey[]): Location;
}

export function parseRegistryFile(source: Source): RegistryFile {
  const document = parseYaml(source);
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const [offset] = syntaxError.pos;
    throw source.error(offset, syntaxError.message + hintFor(source.text.split('\n')[source.locate(offset).line - 1]));
  }
  if (!isMap(document.contents)) throw source.error(0, 'expected a mapping with the keys id and entities');
  const locate = (...path: PropertyKey[]): Location => source.locate(offsetOf(document, path));
  const parsed = REGISTRY.safeParse(contentOf(document, source));
  if (parsed.success) return { ...parsed.data, locate };
  throw new ModelError(
    parsed.error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => located(locate(...issue.path, key), unknownKey(key)))
        : located(
            locate(...issue.path),
            `${z.core.toDotPath(issue.path)}: ${issue.message.replace(/^Invalid \w+: /, '')}`,
          ),
    ),
  );
}

function unknownKey(key: string): string {
  if (Object.hasOwn(PLUGIN_LISTS.shape, key)) return `the key ${quote(key)} belongs directly under "plugins"`;
  if (KNOWN_KEYS.includes(key)) return `the key ${quote(key)} does not belong here`;
  return `unknown key ${quote(key)}.${didYouMean(key, KNOWN_KEYS)}`;
}

/** The file's `id`, even if the rest of it is broken. */
export function declaredId(source: Source): string | undefined {
  const id = parseYaml(source).get('id');
  return typeof id === 'string' ? id : undefined;
}

function parseYaml(source: Source): Document {
  return parseDocument(source.text, { prettyErrors: false, merge: true, logLevel: 'error' });
}

function contentOf(document: Document, source: Source): unknown {
  let content: Json;
  try {
    content = document.toJS() as Json;
  } catch (error) {
    throw source.error(0, messageOf(error));
  }
  // An alias can make a value contain itself.
  if (nestsDeeperThan(content, LIMITS.jsonDepth))
    throw source.error(0, `values nest more than ${LIMITS.jsonDepth} levels`);
  return content;
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const around = path.slice(0, -1);
  const parent = document.getIn(around, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, around);
}

function namesJavaClass(entry: unknown): boolean {
  const { className, file } = (entry ?? {}) as Record<string, unknown>;
  return file === undefined && typeof className === 'string' && /\.[A-Z][\w$]*$/.test(className);
}
