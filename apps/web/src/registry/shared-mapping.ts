import type { Json, JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { EntityData } from '../api/entities.js';
import { environmentOf, withoutHash } from '../ui/names.js';
import type { DescriptionField, EntityView, Owner } from './entity-view.js';

export interface Tagged {
  readonly globalTags?: { tags?: { tag: string }[] };
  readonly glossaryTerms?: { terms?: { urn: string }[] };
}

/** The aspects that any entity type may have. Every field is optional, because a read mutator may hide it. */
interface SharedAspects extends Tagged {
  readonly status?: { removed?: boolean };
  readonly ownership?: { owners?: Owner[] };
  readonly domains?: { domains?: string[] };
  readonly subTypes?: { typeNames?: string[] };
  readonly container?: { container?: string };
  readonly browsePathsV2?: { path?: { id: string; urn?: string }[] };
  readonly deprecation?: { deprecated?: boolean; note?: string; replacement?: string };
  readonly institutionalMemory?: { elements?: { url: string; description: string }[] };
  readonly siblings?: { siblings?: string[] };
  readonly structuredProperties?: { properties?: { propertyUrn: string; values?: Record<string, Json>[] }[] };
}

/** The aspects that `mapShared` turns into fields of the view. */
export const SHARED_ASPECTS = [
  'status',
  'ownership',
  'globalTags',
  'glossaryTerms',
  'domains',
  'subTypes',
  'container',
  'browsePathsV2',
  'deprecation',
  'institutionalMemory',
  'siblings',
  'structuredProperties',
];

/** The server has checked each value against its schema, so a mapping may declare the shapes that it reads. */
export function aspectsIn<Shapes>({ aspects }: EntityData): Shapes {
  return Object.fromEntries(aspects.map(({ name, value }) => [name, value])) as Shapes;
}

export function tagsIn(holder: Tagged | undefined): string[] {
  return [...new Set(holder?.globalTags?.tags?.map(({ tag }) => tag))];
}

export function termsIn(holder: Tagged | undefined): string[] {
  return [...new Set(holder?.glossaryTerms?.terms?.map(({ urn }) => urn))];
}

export function mapShared(data: EntityData): EntityView {
  const aspects = aspectsIn<SharedAspects>(data);
  const { status, ownership, domains, subTypes, container, browsePathsV2, deprecation, institutionalMemory } = aspects;
  const browsePath = browsePathsV2?.path?.map(({ id, urn }) => urn ?? id).filter((step) => step !== 'Default') ?? [];
  return {
    urn: data.urn,
    entityType: entityTypeOf(data.urn),
    exists: data.exists,
    removed: status?.removed ?? false,
    name: withoutHash(data.displayName),
    subtype: subTypes?.typeNames?.[0],
    platform: data.platform ?? undefined,
    environment: environmentOf(data.urn),
    path: browsePath.length === 0 && container?.container ? [container.container] : browsePath,
    deprecation: deprecation?.deprecated ? deprecation : undefined,
    owners: ownership?.owners ?? [],
    tags: tagsIn(aspects),
    terms: termsIn(aspects),
    domains: domains?.domains ?? [],
    links: institutionalMemory?.elements ?? [],
    siblings: aspects.siblings?.siblings,
    structured: aspects.structuredProperties?.properties?.map(({ propertyUrn, values = [] }) => ({
      urn: propertyUrn,
      values: values.flatMap((union) => Object.values(union)).map(String),
    })),
    facts: {},
    properties: {},
    aspects: new Map(data.aspects.map(({ name, value }) => [name, value])),
    versions: new Map(data.aspects.map(({ name, version }) => [name, version])),
  };
}

/** The fields that DataHub's `…Properties` and `…Info` aspects have in common. */
interface MainAspect {
  readonly name?: unknown;
  readonly title?: unknown;
  readonly description?: unknown;
  readonly env?: unknown;
  readonly externalUrl?: unknown;
  readonly customProperties?: Record<string, string>;
}

export function isEditableProperties(aspectName: string): boolean {
  return /^editable.*Properties$/.test(aspectName);
}

export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function codeOf(text: string | undefined, language = 'SQL'): EntityView['code'] {
  return text ? { text, language } : undefined;
}

/** Ingestion writes the main aspect and people write the editable one, so a run never overwrites a person's words. */
export function mapWithMain(data: EntityData, mainName: string, editableName?: string): EntityView {
  const shared = mapShared(data);
  const main: MainAspect = shared.aspects.get(mainName) ?? {};
  const edited: MainAspect = shared.aspects.get(editableName ?? '') ?? {};
  return {
    ...shared,
    name: textIn(edited.name) ?? textIn(main.name) ?? textIn(main.title) ?? shared.name,
    description: textIn(edited.description) ?? textIn(main.description),
    descriptionField: { aspectName: editableName ?? mainName, field: 'description' },
    environment: shared.environment ?? textIn(main.env) ?? textIn(main.customProperties?.env),
    externalUrl: textIn(main.externalUrl),
    properties: main.customProperties ?? {},
  };
}

export function describedIn(
  view: EntityView,
  aspectName: string,
  field: string,
  required: JsonObject,
): DescriptionField {
  return { aspectName, field, required: view.aspects.has(aspectName) ? undefined : required };
}
