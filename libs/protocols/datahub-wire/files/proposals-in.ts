import { LIMITS } from '#base/errors';
import { isJsonObject, nestsDeeperThan, type Json } from '#base/json';
import type { Proposal, Unreadable } from '#core/events';
import { readProposal, snapshotProposals } from '../index.js';

/** The proposals of one record, in order: an MCP, an MCE, or the body of a Rest.li request that holds MCPs. */
export function proposalsIn(record: Json): (Proposal | Unreadable)[] {
  return read(record).map((proposal) => {
    if ('unreadable' in proposal) return proposal;
    const { urn, aspectName, value, entityKey, systemMetadata } = proposal;
    const tooDeep = [value, entityKey, systemMetadata].some((part) => nestsDeeperThan(part, LIMITS.jsonDepth));
    return tooDeep ? { urn, aspectName, unreadable: `nests deeper than the limit of ${LIMITS.jsonDepth}` } : proposal;
  });
}

function read(record: Json): (Proposal | Unreadable)[] {
  if (!isJsonObject(record)) return [readProposal(record)];
  if (record.proposedSnapshot != null) return snapshotProposals(record);
  if (Array.isArray(record.proposals)) return record.proposals.map((mcp) => readProposal(mcp));
  if (record.bucket != null) return [{ unreadable: 'usage buckets are obsolete; send datasetUsageStatistics instead' }];
  return [readProposal(record.proposal ?? record)];
}
