import type { ReactNode } from 'react';
import { useSession } from '../api/session.js';

/** Lineage leaves out what the user may not read, and all that lies behind it, without a trace. */
export function AccessNote(): ReactNode {
  const { data } = useSession();
  return data?.limited && <p className="muted">Your access is limited, so it may hide some lineage.</p>;
}
