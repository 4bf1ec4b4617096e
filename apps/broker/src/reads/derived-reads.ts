import { Injectable } from '@nestjs/common';
import { AspectSource, Catalog, LiveModel } from '#core/catalog';
import { ReplicaManager } from '../follow/replica-manager.js';
import { Freshness } from './freshness.js';
import { replicaAspects } from './replica-reads.js';

/** Inside `serve`, key reads go to the database, unless the model derives events: only the replica has those. */
@Injectable()
export class DerivedReads {
  constructor(
    catalog: Catalog,
    database: AspectSource,
    manager: ReplicaManager,
    freshness: Freshness,
    liveModel: LiveModel,
  ) {
    const replica = replicaAspects(manager);
    const current = async (): Promise<AspectSource> =>
      (await freshness.forKeyRead()) === 'coordinator' ? database : replica;
    const whicheverIsCurrent: AspectSource = {
      aspects: async (...key) => (await current()).aspects(...key),
      logged: (...key) => database.logged(...key),
      aspectsUnder: async (...key) => (await current()).aspectsUnder(...key),
      points: async (page) => (await current()).points(page),
    };
    const derives = (): boolean =>
      liveModel.current.model.definition.plugins.some(({ kind }) => kind === 'mclSideEffect');
    catalog.prefer(() => (derives() ? whicheverIsCurrent : undefined));
  }
}
