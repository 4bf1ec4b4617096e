import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo, type ReactNode } from 'react';
import { entityTypeOf } from '#base/urn';
import { useFeed } from '../api/feed.js';
import { REFERENCE_TYPES } from '../api/search.js';
import { Failed, Loading } from '../ui/states.js';
import { Byline, ChangedEntity, Differences } from './change-list.js';
import { newsOf } from './moments.js';

const MAX_SHOWN = 10;

export default function LiveFeed(): ReactNode {
  const { changes, error, retry } = useFeed();
  const client = useQueryClient();
  const newest = changes?.[0]?.sequence;
  useEffect(() => {
    if (newest !== undefined)
      void client.invalidateQueries({ queryKey: ['GET /api/v1/search'] }, { cancelRefetch: false });
  }, [client, newest]);

  const moments = useMemo(() => {
    const edits = changes?.filter(({ urn }) => !REFERENCE_TYPES.includes(entityTypeOf(urn)));
    return edits && newsOf(edits).slice(0, MAX_SHOWN);
  }, [changes]);

  return (
    <section className="stack tight" aria-label="Latest changes">
      <div className="row">
        <h2 className="section-title">Latest changes</h2>
        {!error && <span className="badge good">Live</span>}
      </div>
      {error && <Failed error={error} retry={retry} />}
      {!moments && !error && <Loading />}
      {moments?.length === 0 && <p className="panel padded muted">Changes appear here as they are made.</p>}
      {moments && moments.length > 0 && (
        <div className="panel list feed">
          {moments.map((moment) => (
            <article key={moment.sequence} className="padded stack tighter">
              <header className="row">
                <ChangedEntity urn={moment.urn} />
                <Byline moment={moment} />
              </header>
              <Differences changes={moment.changes} max={2} />
            </article>
          ))}
        </div>
      )}
    </section>
  );
}
