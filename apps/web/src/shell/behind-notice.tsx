import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { setBehind, useIsBehind } from '../api/behind.js';
import { refreshAll } from '../api/query-client.js';

/** A replica that is catching up answers from what it has, which looks like all there is. */
export function BehindNotice(): ReactNode {
  if (!useIsBehind()) return null;
  function refresh(): void {
    setBehind(false);
    void refreshAll();
  }
  return (
    <div className="notice warning behind" role="status">
      <TriangleAlert size={16} />
      <span className="grow">The server was still catching up, so lists and counts may lack recent changes.</span>
      <button className="button" onClick={refresh}>
        Refresh
      </button>
    </div>
  );
}
