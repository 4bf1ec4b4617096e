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

const PLUGIN = z.strictObject({
  className: text,
  file: text,
  enabled: z.boolean().default(true),
  supportedOperations: list(z.string().toUpperCase().pipe(z.enum(OPERATIONS))),
  supportedEntityAspectNames: list(
    z.strictObject({ entityName: z.string().default('*'), aspectName: z.string().default('*') }),
  ),
  options: z
    .record(z.string(), z.json())
    .nullish()
    .transform((options) => (options ?? {}) as JsonObject),
});

/** An entry that names a Java class is only counted, whatever else it holds. */
const PLUGINS = list(z.preprocess((entry) => (namesJavaClass(entry) ? null : entry), PLUGIN.nullable()));

const PLUGIN_LISTS = z.strictObject({
  aspectPayloadValidators: PLUGINS,
  mutationHooks: PLUGINS,
  mcpSideEffects: PLUGINS,
  mclSideEffects: PLUGINS,
  mcpObservers: PLUGINS,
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

const KNOWN_KEYS = [REGISTRY, PLUGIN_LISTS, PLUGIN]
  .flatMap(({ shape }) => Object.keys(shape))
  .concat('entityName', 'aspectName');

export type EntityEntry = z.output<typeof ENTITY>;
export type PluginListEntry = z.output<typeof PLUGIN>;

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
        ? issue.keys.map((key) =>
            located(locate(...issue.path, key), `unknown key ${quote(key)}.${didYouMean(key, KNOWN_KEYS)}`),
          )
        : located(
            locate(...issue.path),
            `${z.core.toDotPath(issue.path)}: ${issue.message.replace(/^Invalid \w+: /, '')}`,
          ),
    ),
  );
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
