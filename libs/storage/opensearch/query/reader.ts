import { Failure } from '#base/errors';
import type { Model } from '#model/registry';
import { hidesReferences, traitRulesOf, type ReadScope } from '#core/access';
import { ask } from '#core/ask';
import type { Checks, Questions, Search } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import { assetChecks, autocomplete, browse, scorecard, search, type Facts } from '#core/search';
import { replay } from './replay.js';
import { sender, type SearchBackend } from './requests.js';
import { ScopedIndex, type AskReplica } from './scoped-index.js';
import { RemoteSession } from './session.js';

interface ReplicaQueries extends Facts {
  /** For each of the scope's rules by traits, the entities that have them. */
  admitted(nothing: null): string[][];
}

/** The broker's replica. */
export type FactSource = (
  name: keyof ReplicaQueries,
  query: never,
  scope: ReadScope,
  signal?: AbortSignal,
) => Promise<unknown>;

type Ports = Checks & Questions & Pick<Search, 'search' | 'autocomplete' | 'browse'>;

/** The ports' queries, with the caller reduced to a scope. */
export type OpenSearchReader = {
  [Name in keyof Ports]: (
    query: Parameters<Ports[Name]>[0],
    scope: ReadScope,
    signal?: AbortSignal,
  ) => ReturnType<Ports[Name]>;
};

/** Each search repeats the URNs that a scope admits, so fewer of them travel together. */
const [MAX_BATCH_SIZE, MAX_BATCH_URNS] = [50, 100_000];
/** A merged search has the list three times, which then nears the 100 MB that OpenSearch takes. */
const MAX_ADMITTED = 250_000;

export function openSearchReader(backend: SearchBackend, facts: FactSource, model: Model): OpenSearchReader {
  const schema = searchSchema(model);
  const answering =
    <Query, Answer>(answer: (session: RemoteSession, query: Query) => Answer) =>
    async (query: Query, scope: ReadScope, signal?: AbortSignal): Promise<Answer> => {
      if (hidesReferences(scope))
        throw new Failure(
          'unsupported',
          'OpenSearch cannot answer a role with hideReferences, since all callers share its words and counts',
        );
      const askReplica = ((name, asked) => facts(name, asked as never, scope, signal)) as AskReplica;
      const admitted =
        traitRulesOf(scope).length > 0 ? ((await facts('admitted', null as never, scope, signal)) as string[][]) : [];
      const urns = admitted.reduce((sum, { length }) => sum + length, 0);
      if (urns > MAX_ADMITTED)
        throw new Failure(
          'tooLarge',
          `your grants by domain, tag or owner cover more than ${MAX_ADMITTED} entities, which is the limit for a search on OpenSearch: ask for a grant by name`,
        );
      const send = sender(backend, Math.min(MAX_BATCH_SIZE, Math.ceil(MAX_BATCH_URNS / urns)), signal);
      const index = new ScopedIndex(schema, { scope, admitted }, send, askReplica);
      return replay((reads) => answer(new RemoteSession(index, reads), query));
    };
  return {
    search: answering(search),
    autocomplete: answering(autocomplete),
    browse: answering(browse),
    scorecard: answering(scorecard),
    assetChecks: answering(assetChecks),
    ask: answering((session, question) => ask(session, session, question)),
  };
}
