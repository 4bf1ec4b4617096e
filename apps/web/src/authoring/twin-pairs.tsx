import type { ReactNode } from 'react';
import type { TwinDecision, TwinsPage } from '#core/api';
import { call } from '../api/http.js';
import { usePages } from '../api/paged.js';
import { useEditBlocker } from '../api/session.js';
import { asRun, performOrReport } from '../editing/save.js';
import { ignoreSecondClick } from '../editing/second-click.js';
import { guessName } from '../ui/names.js';
import { EntityPreview } from '../ui/preview.js';
import { PagedList } from '../ui/states.js';

export function decideTwins({ decision, names }: TwinDecision): Promise<void> {
  const [first, second] = names.map(guessName);
  return performOrReport(
    decision === 'join' ? `join ${first} and ${second}` : `keep ${second} apart from ${first}`,
    asRun(async (runId) => (await call('POST /api/v1/twins', {}, { body: { decision, names, runId } })).changed),
  );
}

interface TwinPairsProps {
  /** Only the pairs with one of these. */
  readonly of?: readonly string[];
  readonly empty: ReactNode;
}

/** The names that differ only in case or quoting, about which nobody has decided. */
export function TwinPairs({ of, empty }: TwinPairsProps): ReactNode {
  const pages = usePages('GET /api/v1/twins', { limit: of ? 10_000 : 25 }, ({ twins }) =>
    twins.filter(({ names }) => !of || names.some(({ urn }) => of.includes(urn))),
  );
  return (
    <PagedList pages={pages} empty={empty}>
      {(pairs) => (
        <div className="stack tight" onClick={ignoreSecondClick}>
          {pairs.map((pair) => (
            <Pair key={pair.names.map(({ urn }) => urn).join(' ')} {...pair} />
          ))}
        </div>
      )}
    </PagedList>
  );
}

function Pair({ names: [first, second] }: TwinsPage['twins'][number]): ReactNode {
  const blocker = useEditBlocker((first.stored ? first : second).urn);
  const button = (label: string, decision: TwinDecision['decision']): ReactNode => (
    <button
      className="button small"
      title={blocker}
      disabled={blocker !== undefined}
      onClick={() => void decideTwins({ decision, names: [first.urn, second.urn] })}
    >
      {label}
    </button>
  );
  return (
    <div className="panel list" role="group" aria-label={`${guessName(first.urn)} and ${guessName(second.urn)}`}>
      {[first, second].map(({ urn, stored }) => (
        <EntityPreview key={urn} urn={urn}>
          <p className="small">
            <code>{guessName(urn)}</code> {!stored && <span className="muted">Only lineage mentions it.</span>}
          </p>
        </EntityPreview>
      ))}
      <div className="row padded">
        {button('Join', 'join')}
        {button('Keep apart', 'split')}
      </div>
    </div>
  );
}
