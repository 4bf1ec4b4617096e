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

  proposal(event: Json | undefined): Proposal | Unreadable {
    return proposalOf(event, this.mapping);
  }
}
