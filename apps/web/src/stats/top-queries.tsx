import { useState, type ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { Code } from '../ui/code.js';

const PAGE = 5;

/** Sources send each period's top queries without their counts, so a query ranks by the periods that list it, then by the latest. */
export function TopQueries({ lists }: { lists: readonly (readonly string[])[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const listed = lists.toReversed().flatMap((list) => [...new Set(list.map((text) => text.trim()))]);
  const queries = [...groupBy(listed, (text) => text)].sort(([, a], [, b]) => b.length - a.length);
  if (queries.length === 0) return null;
  return (
    <section className="stack tight">
      <h3 className="muted small">Top queries</h3>
      <div className="panel list">
        {queries.slice(0, shown).map(([text, periods]) => (
          <div key={text} className="top-query">
            <Code text={text} language="SQL" />
            {lists.length > 1 && (
              <p className="muted small">
                Among the top in {periods.length} of {lists.length} periods
              </p>
            )}
          </div>
        ))}
      </div>
      {queries.length > shown && (
        <button className="button more" onClick={() => setShown(shown + 4 * PAGE)}>
          Show more of {queries.length.toLocaleString()} queries
        </button>
      )}
    </section>
  );
}
