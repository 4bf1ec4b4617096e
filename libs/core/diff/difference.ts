import type { Json } from '#base/json';

export type Breaking = 'columnDropped' | 'columnRetyped' | 'entityRemoved';

export type Noun =
  'column' | 'owner' | 'tag' | 'term' | 'domain' | 'upstream' | 'property' | 'link' | 'column lineage' | 'item';

/** One thing that differs between two values of an aspect. */
export interface Difference {
  readonly op: 'added' | 'removed' | 'changed';
  /** With array items named by key, such as `fields[email].nullable`. Empty for the whole aspect. */
  readonly path: string;
  /** A sentence for people, such as "column `email` dropped". It holds users' text, unescaped. */
  readonly description: string;
  readonly before?: Json;
  readonly after?: Json;
  /** The innermost array item that this is, or is inside. */
  readonly item?: { readonly noun: Noun; readonly key: string };
  /** The column that this is, or is inside, by its `fieldPath` or name; the earlier one if that changed. */
  readonly column?: string;
  /** Present if what reads the entity may stop working. */
  readonly breaking?: Breaking;
  /** Present on bookkeeping that lists for people may leave out: a stamp, a copy of another field, an empty list. */
  readonly audit?: true;
}
