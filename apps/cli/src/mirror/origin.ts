import { createHash } from 'node:crypto';
import { isJsonObject, memberOf, type JsonObject } from '#base/json';
import { SYSTEM } from '#core/access';
import { canonicalText } from '#core/diff';
import { EDIT_RUN_PREFIX, NO_RUN } from '#core/events';
import type { Stored } from './remote-catalog.js';
import { withoutDerived } from './same-value.js';

/** How a value came to be here. */
export interface Origin {
  /** `supplied` is what this catalog adds by itself: its seed data, and the side effects of copies. */
  readonly kind: 'copy' | 'supplied' | 'written';
  /** When somebody last chose it. For a copy, that was at its source. */
  readonly time: number;
  /** The source of a copy, or of the copy that caused a side effect. */
  readonly from?: string;
  /** Of a copy: a mirror has written some of it as an edit. */
  readonly holdsEdits?: boolean;
}

export interface Mark {
  readonly from: string;
  readonly aspectName: string;
  readonly holdsEdits: boolean;
  /** The commit will merge it with earlier edits, so its value is not known beforehand. */
  readonly isMerged?: boolean;
}

/** What DataHub's UI writes on an asset, besides the aspects whose names start with `editable`. */
const CURATED = new Set([
  ...['globalTags', 'glossaryTerms', 'ownership', 'domains', 'applications', 'institutionalMemory', 'deprecation'],
  ...['structuredProperties', 'documentation', 'corpUserEditableInfo', 'corpGroupEditableInfo'],
]);
const LINEAGE = new Set(['upstreamLineage', 'dataJobInputOutput', 'chartInfo', 'dashboardInfo']);
const ANY_VALUE = '*';

/**
 * Whether a person wrote the source's value. DataHub's UI writes outside any run and sets `appSource`, but an aspect keeps
 * the properties of its first write. So that is missing where a connector came first, and stays when one comes later.
 */
export function isEdit(aspectName: string, { value, systemMetadata }: Stored): boolean {
  const { runId = NO_RUN, properties } = systemMetadata;
  if (runId !== NO_RUN) return typeof runId === 'string' && runId.startsWith(EDIT_RUN_PREFIX);
  if (memberOf(properties, 'appSource') === 'ui' || CURATED.has(aspectName) || aspectName.startsWith('editable'))
    return true;
  return (
    LINEAGE.has(aspectName) &&
    Object.values(value)
      .flat()
      .some((edge) => isDrawnEdge(edge))
  );
}

function isDrawnEdge(edge: JsonObject[string]): boolean {
  return memberOf(memberOf(edge, 'properties'), 'source') === 'UI';
}

/** The source's system metadata, with what `originOf` needs. */
export function markedMetadata({ value, systemMetadata, time, actor }: Stored, mark: Mark): JsonObject {
  const { from, aspectName, holdsEdits, isMerged } = mark;
  const mirrored = [
    aspectName,
    time,
    isMerged ? ANY_VALUE : digestOf(aspectName, value),
    holdsEdits ? 'edits' : 'plain',
  ];
  const properties = isJsonObject(systemMetadata.properties) ? systemMetadata.properties : {};
  return {
    ...systemMetadata,
    properties: { ...properties, mirroredFrom: from, mirroredActor: actor, mirrored: mirrored.join(' ') },
  };
}

/**
 * A side effect has the metadata of its cause, so a mark names its aspect. A client may send back the metadata that it read
 * with another value, so a mark has a digest.
 */
export function originOf(aspectName: string, { value, systemMetadata, time, actor, version }: Stored): Origin {
  const [mirrored, from] = ['mirrored', 'mirroredFrom'].map((name) => memberOf(systemMetadata.properties, name));
  if (typeof mirrored === 'string' && typeof from === 'string') {
    const [marked, sourceTime, digest, holds] = mirrored.split(' ');
    if (marked !== aspectName) return { kind: 'supplied', time: -Infinity, from };
    if (digest === ANY_VALUE || digest === digestOf(aspectName, value))
      return { kind: 'copy', time: Number(sourceTime), from, holdsEdits: holds === 'edits' };
  }
  return actor === SYSTEM.actor && version === 1 ? { kind: 'supplied', time: -Infinity } : { kind: 'written', time };
}

function digestOf(aspectName: string, value: JsonObject): string {
  const text = canonicalText(withoutDerived(aspectName, value));
  return createHash('sha256').update(text).digest('base64url').slice(0, 12);
}
