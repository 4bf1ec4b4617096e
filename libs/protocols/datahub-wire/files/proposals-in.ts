import { LIMITS } from '#base/errors';
import { isJsonObject, nestsDeeperThan, type Json } from '#base/json';
import type { Proposal, Unreadable } from '#core/events';
import { readProposal, snapshotProposals, withBytesDecoded } from '../index.js';

/** The proposals of one record, in order: an MCP, an MCE, or the body of a Rest.li request that holds MCPs. */
export function proposalsIn(record: Json, readMcp = readProposal): (Proposal | Unreadable)[] {
  return read(record, readMcp).map((proposal) => {
    if ('unreadable' in proposal) return proposal;
    const { urn, aspectName, value, entityKey, systemMetadata } = proposal;
    const tooDeep = [value, entityKey, systemMetadata].some((part) => nestsDeeperThan(part, LIMITS.jsonDepth));
    return tooDeep ? { urn, aspectName, unreadable: `nests deeper than the limit of ${LIMITS.jsonDepth}` } : proposal;
  });
}

/** The Java client writes files in Rest.li's JSON, so they too may hold an aspect as bytes. */
export function proposalsInFile(record: Json): (Proposal | Unreadable)[] {
  return proposalsIn(record, (mcp) => readProposal(withBytesDecoded(mcp)));
}

function read(record: Json, readMcp: typeof readProposal): (Proposal | Unreadable)[] {
  if (!isJsonObject(record)) return [readMcp(record)];
  if (record.proposedSnapshot != null) return snapshotProposals(record);
  if (Array.isArray(record.proposals)) return record.proposals.map((mcp) => readMcp(mcp));
  if (record.bucket != null) return [{ unreadable: 'usage buckets are obsolete; send datasetUsageStatistics instead' }];
  return [readMcp(record.proposal ?? record)];
}
