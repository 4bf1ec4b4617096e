import { groupBy } from '#base/multimap';
import { COLUMN_CHANNEL, entityTypeNamed, parseQueryText } from '#core/indexing';
import { labelledWith, namedLabels, NOTHING, ofTypes, phrase, type Hits, type Match, type Session } from '#core/search';
import type { Topic } from './question.js';
import type { Forms } from './spelling.js';

/** Where the index has a topic. */
export interface TopicPlaces {
  readonly groups: readonly FormGroup[];
  /** The assets that have it as context in full: `dashboard` finds dashboards, and `finance` what is in the domain of that name. */
  readonly ofType: Match;
  readonly labelled: Hits;
}

/** The forms of one weight. Any match of a list will do. */
export interface FormGroup {
  readonly weight: number;
  /**
   * These count as the name if the shown name, without its spaces, holds one of `spellings`, and otherwise as context. The index
   * does not tell `sales.orders` from `shop.sales`, and a schema's name would lift thousands of tables alike.
   */
  readonly inNames: readonly Match[];
  readonly spellings: readonly string[];
  readonly inColumns: readonly Match[];
  /** Context, unless the topic `isCommon`. */
  readonly elsewhere: readonly Match[];
}

/** Models give names a `boostScore` of about 10, and everything else much less. */
const MIN_NAME_BOOST = 5;
const MIN_COMMON_COUNT = 5000;

/** A word that half of many assets have in a column is worth too little to look for in descriptions too. */
export function isCommon(inColumns: number, population: number): boolean {
  return inColumns >= Math.max(population / 2, MIN_COMMON_COUNT);
}

export function placesOf(session: Session, { term, spellings }: Topic, forms: Forms): TopicPlaces {
  const { schema } = session;
  const channels = schema.channels.filter(
    ({ searched, prefixes, mark }) => searched && !prefixes && mark !== COLUMN_CHANNEL.mark,
  );
  const groups = [...groupBy([...forms], ([, weight]) => weight)].map(([weight, entries]) => {
    const terms = entries.map(([form]) => form.split(' '));
    const inChannels = (some: typeof channels): Match[] =>
      some.flatMap(({ mark }) => terms.map((form) => phrase(form.map((each) => mark + each))));
    return {
      weight,
      spellings: terms.map((form) => form.join('')),
      inNames: inChannels(channels.filter(({ boost }) => boost >= MIN_NAME_BOOST)),
      inColumns: inChannels([COLUMN_CHANNEL]),
      elsewhere: inChannels(channels.filter(({ boost }) => boost < MIN_NAME_BOOST)),
    };
  });
  const { whole } = namedLabels(session, parseQueryText(schema, term));
  return {
    groups,
    ofType: ofTypes(spellings.flatMap((spelling) => entityTypeNamed(schema, spelling) ?? [])),
    labelled: whole.length > 0 ? labelledWith(session, whole) : { match: NOTHING, conditions: [] },
  };
}
