import type { JsonObject } from '#base/json';

export interface Owner {
  readonly owner: string;
  readonly type: string;
  readonly typeUrn?: string;
}

export interface Column {
  /** As stored. */
  readonly fieldPath: string;
  /** The path under which its edits are stored, if it has any. It may be spelt otherwise. */
  readonly editPath?: string;
  readonly type?: string;
  readonly description?: string;
  readonly isKey?: boolean;
  readonly isPartition?: boolean;
  readonly nullable?: boolean;
  /** From the source. People cannot remove these. */
  readonly tags: readonly string[];
  readonly terms: readonly string[];
  readonly addedTags: readonly string[];
  readonly addedTerms: readonly string[];
}

/** Where an edited description is written. */
export interface DescriptionField {
  readonly aspectName: string;
  readonly field: string;
  /** What the aspect requires beside it, if it has to be created. */
  readonly required?: JsonObject;
}

/** What pages show of an entity, whatever its type and however that is stored. */
export interface EntityView {
  readonly urn: string;
  readonly entityType: string;
  readonly exists: boolean;
  readonly removed: boolean;
  /** Set on a preview whose lookup failed. What it lacks is then unknown, not absent. */
  readonly failure?: Error;
  readonly name: string;
  /** A second line: a qualified name, a job title. */
  readonly subtitle?: string;
  /** What the source calls it, such as `View` or `Topic`. */
  readonly subtype?: string;
  readonly platform?: { readonly urn: string; readonly displayName: string };
  /** Such as `PROD` or `DEV`. */
  readonly environment?: string;
  /** What it lies in, outermost first: URNs, or plain folder names. */
  readonly path: readonly string[];
  readonly description?: string;
  readonly descriptionField?: DescriptionField;
  readonly externalUrl?: string;
  readonly color?: string;
  readonly deprecation?: { readonly note?: string; readonly replacement?: string };
  readonly owners: readonly Owner[];
  readonly tags: readonly string[];
  readonly terms: readonly string[];
  readonly domains: readonly string[];
  readonly links: readonly { readonly url: string; readonly description: string }[];
  /** The same data as other platforms know it, such as a dbt model and its table. */
  readonly siblings?: readonly string[];
  /** The values of structured properties, with the URN of each one's definition. */
  readonly structured?: readonly { readonly urn: string; readonly values: readonly string[] }[];
  /** Labelled values for the side panel. A value may be a URN. */
  readonly facts: Readonly<Record<string, string | undefined>>;
  readonly properties: Readonly<Record<string, string>>;
  readonly columns?: readonly Column[];
  /** A view's SQL, a job's query. */
  readonly code?: { readonly language: string; readonly text: string };
  /** As stored, for the parts of a page that are drawn from the schema. */
  readonly aspects: ReadonlyMap<string, JsonObject>;
  /** The version of each of those, so that a description never replaces one that its writer has not seen. */
  readonly versions?: ReadonlyMap<string, number>;
}
