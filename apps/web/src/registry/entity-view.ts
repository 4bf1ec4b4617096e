import type { JsonObject } from '#base/json';
import type { AssetColumn, AssetProfile, Place, Statements } from '#core/api';

export interface Owner {
  readonly owner: string;
  readonly type: string;
  readonly typeUrn?: string;
}

export type Column = AssetColumn;

/** Where an edited description is written. */
export interface DescriptionField {
  readonly aspectName: string;
  readonly field: string;
  /** What the aspect requires beside it, if it has to be created. */
  readonly required?: JsonObject;
}

/**
 * What pages show of an entity, whatever its type and however that is stored. On its own page, the `Statements` and the parts of
 * `AssetProfile` come from all names of its asset. A preview has only this name's statements.
 */
export interface EntityView
  extends
    Omit<Statements, 'description'>,
    Partial<Pick<AssetProfile, 'names' | 'columns' | 'foreignKeys' | 'assertions' | 'assertionsTruncated'>> {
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
  readonly describedIn?: readonly Place[];
  readonly descriptionField?: DescriptionField;
  readonly externalUrl?: string;
  readonly color?: string;
  /** The asset's other names, each with only what it states itself. */
  readonly twins?: readonly EntityView[];
  /** Labelled values for the side panel. A value may be a URN. */
  readonly facts: Readonly<Record<string, string | undefined>>;
  readonly properties: Readonly<Record<string, string>>;
  /** When its source last saw it change. */
  readonly lastModified?: number;
  /** A view's SQL, a job's query. */
  readonly code?: { readonly language: string; readonly text: string };
  /** As stored, for the parts of a page that are drawn from the schema. */
  readonly aspects: ReadonlyMap<string, JsonObject>;
  /** By URN and aspect, so that a description never replaces one that its writer has not seen. */
  readonly versions?: AssetProfile['versions'];
}
