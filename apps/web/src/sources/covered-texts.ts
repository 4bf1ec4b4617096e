import { useQueries } from '@tanstack/react-query';
import { isJsonObject, type JsonObject } from '#base/json';
import type { LoggedChange, Place } from '#core/api';
import { useAsOf } from '../address.js';
import { call } from '../api/http.js';
import { pathIn } from '../editing/statement-edits.js';
import { useStatedItems } from './stated-items.js';

/** Each change comes with two whole values, and a schema can be large. */
const PAGE_SIZE = 10;
const MAX_CHANGES = 200;

interface Text {
  readonly text: string;
  readonly from: readonly Place[];
}

/** A person's description in an `editable…` aspect, and the different one that a source keeps in its own. */
export interface Cover {
  readonly edited: Text;
  readonly source: Text;
}

/** The latest changes of an aspect, newest first, back to the first for which `isEnough` holds. */
export async function fetchChanges(
  { urn, aspect }: Place,
  isEnough: (changes: readonly LoggedChange[]) => boolean,
): Promise<LoggedChange[]> {
  const changes: LoggedChange[] = [];
  let cursor: string | undefined;
  do {
    const page = await call('GET /api/v1/entities/:urn/history', { urn, aspect, limit: PAGE_SIZE, cursor });
    changes.push(...page.changes);
    cursor = page.cursor;
  } while (cursor && changes.length < MAX_CHANGES && !isEnough(changes));
  return changes;
}

/** The covers whose source said something else, or nothing, when the person wrote theirs. */
export function useOutdatedCovers<Each extends Cover>(covers: readonly Each[]): Each[] {
  const stated = useStatedItems(covers.flatMap(({ edited }) => edited.from));
  const dated = covers.flatMap((cover) => {
    const [place] = cover.source.from;
    const statements = cover.edited.from.flatMap((at) => stated.around(at, pathIn(at, 'description'))?.statedBy ?? []);
    return place && statements.length > 0
      ? { cover, place, sequence: Math.max(...statements.map((by) => by.sequence)) }
      : [];
  });
  const keyOf = ({ urn, aspect }: Place): string => `${aspect} ${urn}`;
  const places = [...new Map(dated.map(({ place }) => [keyOf(place), place])).values()];
  const oldest = Math.min(...dated.map(({ sequence }) => sequence));
  const isPresent = useAsOf() === undefined;
  const histories = useQueries({
    queries: places.map((place) => ({
      queryKey: ['changes since', keyOf(place), oldest],
      queryFn: () => fetchChanges(place, (changes) => changes.some(({ sequence }) => sequence <= oldest)),
      enabled: isPresent,
    })),
  });
  return dated.flatMap(({ cover, place, sequence }) => {
    const changes = isPresent ? histories[places.findIndex((each) => keyOf(each) === keyOf(place))]?.data : undefined;
    const next = changes?.findLast((change) => change.sequence > sequence && !change.erased);
    return next && textAt(place, next.previousValue) !== cover.source.text ? cover : [];
  });
}

const fieldsByPath = new WeakMap<JsonObject, Map<unknown, JsonObject>>();

function textAt({ fieldPath }: Place, value: JsonObject = {}): unknown {
  if (fieldPath === undefined) return value.description;
  const fields = Array.isArray(value.fields) ? value.fields : [];
  const byPath =
    fieldsByPath.get(value) ?? new Map(fields.filter(isJsonObject).map((field) => [field.fieldPath, field]));
  fieldsByPath.set(value, byPath);
  return byPath.get(fieldPath)?.description;
}
