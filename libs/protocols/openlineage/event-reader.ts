import { Injectable } from '@nestjs/common';
import type { Json } from '#base/json';
import type { Proposal, Unreadable } from '#core/events';
import { Settings } from '#server/settings';
import { mappingOf, readMapping, type Mapping } from './names/mapping.js';
import { proposalOf } from './proposal.js';

/** Reads events with this server's mapping file. A bad file stops the server from starting. */
@Injectable()
export class EventReader {
  private readonly mapping: Mapping;

  constructor({ openlineage }: Settings) {
    this.mapping = openlineage === undefined ? mappingOf([]) : readMapping(openlineage);
  }

  /** Its changes are logged under `runId`, if that is given. */
  proposal(event: Json | undefined, runId?: string): Proposal | Unreadable {
    const proposal = proposalOf(event, this.mapping);
    return runId ? { ...proposal, systemMetadata: { ...proposal.systemMetadata, runId } } : proposal;
  }
}
