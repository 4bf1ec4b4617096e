import type { JsonObject } from '#base/json';
import { decodeUrnPart, entityTypeOf, partsOf } from '#base/urn';
import { STATEMENT_ASPECTS, statementsOf } from '#core/profile';
import type { EntityData } from '../api/entities.js';
import { environmentOf, withoutHash } from '../ui/names.js';
import type { DescriptionField, EntityView } from './entity-view.js';

/** The aspects that any entity type may have. Every field is optional, because a read mutator may hide it. */
interface SharedAspects {
  readonly status?: { removed?: boolean };
  readonly subTypes?: { typeNames?: string[] };
  readonly container?: { container?: string };
  readonly browsePathsV2?: { path?: { id: string; urn?: string }[] };
}

/** The aspects that `mapShared` turns into fields of the view. */
export const SHARED_ASPECTS = [...STATEMENT_ASPECTS, 'status', 'subTypes', 'container', 'browsePathsV2', 'siblings'];

/** The server has checked each value against its schema, so a mapping may declare the shapes that it reads. */
export function aspectsIn<Shapes>({ aspects }: EntityData): Shapes {
  return Object.fromEntries(aspects.map(({ name, value }) => [name, value])) as Shapes;
}

export function mapShared(data: EntityData): EntityView {
  const { status, subTypes, container, browsePathsV2 } = aspectsIn<SharedAspects>(data);
  const { description, ...stated } = data.asset ?? statementsOf([{ urn: data.urn, aspects: aspectsIn(data) }]);
  const browsePath = browsePathsV2?.path?.map(({ id, urn }) => urn ?? id).filter((step) => step !== 'Default') ?? [];
  return {
    ...stated,
    urn: data.urn,
    entityType: entityTypeOf(data.urn),
    exists: data.exists,
    removed: status?.removed ?? false,
    name: withoutHash(data.displayName),
    subtype: subTypes?.typeNames?.[0],
    platform: data.platform ?? undefined,
    environment: environmentOf(data.urn),
    path: browsePath.length === 0 && container?.container ? [container.container] : browsePath,
    description: description?.text,
    describedIn: description?.from,
    facts: {},
    properties: {},
    aspects: new Map(data.aspects.map(({ name, value }) => [name, value])),
  };
}

/** The fields that DataHub's `…Properties` and `…Info` aspects have in common. */
interface MainAspect {
  readonly name?: unknown;
  readonly title?: unknown;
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
  const name = textIn(edited.name) ?? textIn(main.name) ?? textIn(main.title) ?? shared.name;
  return {
    ...shared,
    // A name that repeats the key has its escapes too. Search shows it without them.
    name: partsOf(data.urn).includes(name) ? decodeUrnPart(name) : name,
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
