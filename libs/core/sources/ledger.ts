import { z } from 'zod';
import { jsonEquals, parseJson, parseStored, stringifyJson, type Json } from '#base/json';
import type { Slot } from '#core/events';
import { itemOf, keysOf, partOf, UNCLAIMED, type Claim, type Item } from './claims.js';
import type { Place } from './place.js';
import { statementOf, type Statement } from './statement.js';

/** The index of a statement, alone if it claims what the value shows, or with what it claims instead: nothing, for a removal. */
type StoredClaim = number | [number] | [number, Json];

/** An item that is left out, or has no `by`, is claimed by those who claim what its holder shows. */
interface StoredItem {
  readonly by?: readonly StoredClaim[];
  readonly in?: readonly (readonly [key: string, item: StoredItem])[];
}

/**
 * Who states what in one value. It is stored beside the value, in `Slot.sources`, and is whole without any earlier change.
 * A change that has none states all of its value itself, which is the usual case and costs nothing.
 */
interface Ledger {
  /** The change that holds this ledger is an edit. */
  readonly edit?: true;
  readonly statements: readonly Statement[];
  readonly top: StoredItem;
}

/** How the ledger of an edit starts, so that SQL can tell one. */
export const EDIT_LEDGER_PREFIX = '{"edit":true';

function ledgerOf(slot: Slot): Ledger {
  if (slot.sources === null) return { statements: [statementOf(slot)], top: { by: [0] } };
  return parseJson(slot.sources) as unknown as Ledger;
}

/** All who have a claim in the value, and the change that wrote it unless that is an edit. */
export function statementsIn(slot: Slot): readonly Statement[] {
  const { edit, statements } = ledgerOf(slot);
  return edit || statements.some(({ sequence }) => sequence === slot.sequence)
    ? statements
    : [...statements, statementOf(slot)];
}

export function readClaims(top: Place, slot: Slot | undefined): Item {
  if (slot?.value == null) return UNCLAIMED;
  const ledger = ledgerOf(slot);
  const read = (place: Place, stored: StoredItem, value: Json | undefined, inherited: readonly number[]): Item => {
    const split = value === undefined ? undefined : place.split(value);
    const by = stored.by ?? (split ? inherited : []);
    const claims = by.map((claim): Claim => {
      const [index, claimed] = typeof claim === 'number' ? [claim, split?.own] : claim;
      return { by: ledger.statements[index] as Statement, value: claimed };
    });
    const [parts, shown] = [new Map(stored.in), by.filter((claim) => typeof claim === 'number')];
    return itemOf(claims, keysOf(split, { parts }), (key) =>
      read(place.part(key), parts.get(key) ?? {}, split?.parts.get(key), shown),
    );
  };
  return read(top, ledger.top, parseStored(slot.value), []);
}

/** The ledger of a change that `author` makes, or null if it needs none. */
export function writeClaims(top: Place, claimed: Item, whole: Json, author?: Statement): string | null {
  const indexes = new Map<number, number>();
  const statements: Statement[] = [];
  const indexOf = (statement: Statement): number => {
    const index = indexes.get(statement.sequence) ?? statements.push(statement) - 1;
    indexes.set(statement.sequence, index);
    return index;
  };
  const write = (place: Place, item: Item, value: Json | undefined, inherited: number[]): StoredItem | undefined => {
    const split = value === undefined ? undefined : place.split(value);
    const by = item.claims.map((claim): StoredClaim => {
      const index = indexOf(claim.by);
      if (claim.value === undefined) return [index];
      return jsonEquals(claim.value, split?.own) ? index : [index, claim.value];
    });
    const shown = by.filter((claim) => typeof claim === 'number');
    const parts = [...keysOf(split, item)].flatMap((key) => {
      const part = write(place.part(key), partOf(item, key), split?.parts.get(key), shown);
      return part ? [[key, part] as const] : [];
    });
    const inherits = jsonEquals(by, split ? inherited : []);
    if (inherits && parts.length === 0) return undefined;
    return { by: inherits ? undefined : by, in: parts.length > 0 ? parts : undefined };
  };

  const stored = write(top, claimed, whole, []) ?? {};
  const edit = author?.kind === 'edit' || undefined;
  const isAuthorsAlone = !stored.in && statements.length === 1 && statements[0] === author;
  return isAuthorsAlone && !edit ? null : stringifyJson({ edit, statements, top: stored } satisfies Ledger);
}

/** The ledger for a change that puts this one's value back, so that the value returns to those who had stated it. */
export function ledgerToRestore(slot: Slot): string {
  return stringifyJson({ ...ledgerOf(slot), edit: undefined });
}

const index = z.int().min(0);
const storedItem: z.ZodType = z.lazy(() =>
  z.strictObject({
    by: z.array(z.union([index, z.tuple([index]), z.tuple([index, z.unknown()])])).optional(),
    in: z.array(z.tuple([z.string(), storedItem])).optional(),
  }),
);
const statement = z.strictObject({
  kind: z.enum(['edit', 'pipeline', 'script']),
  name: z.string(),
  actor: z.string(),
  runId: z.string().optional(),
  sequence: index,
  time: index,
});
const storedLedger = z.strictObject({
  edit: z.literal(true).optional(),
  statements: z.array(statement),
  top: storedItem,
});

/** Reads a ledger that is not trusted. Gives the statements that it cites, or what is wrong with it. */
export function checkLedger(text: string, sequence: number): readonly Statement[] | string {
  let ledger: Ledger;
  try {
    ledger = storedLedger.parse(parseJson(text)) as Ledger;
  } catch {
    return 'cannot be read';
  }
  const citesKnown = ({ by = [], in: parts = [] }: StoredItem): boolean =>
    by.every((claim) => (typeof claim === 'number' ? claim : claim[0]) < ledger.statements.length) &&
    parts.every(([, part]) => citesKnown(part));
  if (!citesKnown(ledger.top)) return 'name a statement that is not there';
  return ledger.statements.some((each) => each.sequence > sequence) ? 'name a later change' : ledger.statements;
}
