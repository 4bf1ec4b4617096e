import type { ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import { Chip } from '../ui/chip.js';

/** Datasets and queries have `count`, dashboards and charts the others. */
export interface UserCount {
  readonly user: string;
  readonly count?: number;
  readonly usageCount?: number;
  readonly viewsCount?: number;
  readonly executionsCount?: number;
}

const MAX_SHOWN = 8;
const usesIn = (each: UserCount): number =>
  each.count ?? each.usageCount ?? each.viewsCount ?? each.executionsCount ?? 0;

/** Whom to ask about an asset, and whom to warn. */
export function TopUsers({ counts }: { counts: readonly UserCount[] }): ReactNode {
  const totals = [...groupBy(counts, ({ user }) => user)]
    .map(([user, own]) => ({ user, uses: own.reduce((sum, each) => sum + usesIn(each), 0) }))
    .sort((a, b) => b.uses - a.uses);
  if (totals.length === 0) return null;
  return (
    <section className="stack tight">
      <h3 className="muted small">
        Most frequent users{totals.length > MAX_SHOWN && `, ${MAX_SHOWN} of ${totals.length.toLocaleString()}`}
      </h3>
      <div className="row wrap top-users">
        {totals.slice(0, MAX_SHOWN).map(({ user, uses }) => (
          <span key={user} className="row">
            <Chip urn={user} />
            <span className="muted small">{uses.toLocaleString()}</span>
          </span>
        ))}
      </div>
    </section>
  );
}
