import { getOwn, isJsonObject, onlyKey, type Json, type JsonObject } from '#base/json';
import type { PlainProposal, Unreadable } from '#core/events';
import { expected, objectAt, orUnreadable, refuse, textField } from './envelope.js';
import { runNamedIn, systemMetadataIn } from './system-metadata.js';

/**
 * Reads an MCE, `{proposedSnapshot, systemMetadata}`, as one upsert for each aspect. A snapshot without aspects gives no
 * proposal.
 */
export function snapshotProposals(mce: Json): (PlainProposal | Unreadable)[] {
  let urn: string | undefined;
  const proposals = orUnreadable(
    () => {
      const event = objectAt('', mce);
      const union = getOwn(event, 'proposedSnapshot');
      if (!isJsonObject(union)) refuse('snapshot', ONE_MEMBER);
      const snapshot = objectAt('snapshot', union[onlyKey(union) ?? refuse('snapshot', ONE_MEMBER)]);
      urn = textField(snapshot, 'urn', 'snapshot.urn') ?? refuse('snapshot.urn', 'is required');
      return upserts(urn, getOwn(snapshot, 'aspects'), systemMetadataIn(event));
    },
    () => ({ urn, systemMetadata: runNamedIn(mce) }),
  );
  return Array.isArray(proposals) ? proposals : [proposals];
}

const ONE_MEMBER = 'expected an object whose one key is the full name of a record';

function upserts(urn: string, aspects: Json | undefined, systemMetadata?: JsonObject): (PlainProposal | Unreadable)[] {
  if (!Array.isArray(aspects)) refuse('snapshot.aspects', expected('an array', aspects));
  return aspects.map((aspect, index) => {
    const union = isJsonObject(aspect) ? aspect : {};
    const record = onlyKey(union);
    const value = record === undefined ? undefined : union[record];
    if (record === undefined || !isJsonObject(value))
      return { urn, systemMetadata, unreadable: `snapshot.aspects[${index}]: ${ONE_MEMBER}` };
    const aspectName = record.replace(/^com\.linkedin\.pegasus2avro\./, 'com.linkedin.');
    return { urn, changeType: 'UPSERT', aspectName, value, systemMetadata };
  });
}
