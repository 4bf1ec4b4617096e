import type { ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { Code } from '../ui/code.js';
import { GradualList } from '../ui/gradual-list.js';

const FIRST_QUERIES = 5;

/** Sources send each period's top queries without their counts, so a query ranks by the periods that list it, then by the latest. */
export function TopQueries({ lists }: { lists: readonly (readonly string[])[] }): ReactNode {
  const listed = lists.toReversed().flatMap((list) => [...new Set(list.map((text) => text.trim()))]);
  const queries = [...groupBy(listed, (text) => text)].sort(([, a], [, b]) => b.length - a.length);
  if (queries.length === 0) return null;
  return (
    <section className="stack tight">
      <h3 className="muted small">Top queries</h3>
      <GradualList items={queries} first={FIRST_QUERIES}>
        {(shown) => (
          <div className="panel list">
            {shown.map(([text, periods]) => (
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
        )}
      </GradualList>
    </section>
  );
}
