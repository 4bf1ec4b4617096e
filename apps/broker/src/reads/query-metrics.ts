import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { ReplicaManager } from '../follow/replica-manager.js';

@Injectable()
export class QueryMetrics {
  constructor({ replica }: ReplicaManager, metrics: Registry) {
    new Gauge({
      name: 'cadastre_index_queries',
      help: 'Index queries that are running, or waiting for a thread',
      labelNames: ['state'],
      registers: [metrics],
      collect() {
        for (const [state, count] of Object.entries(replica.queryLoad)) this.set({ state }, count);
      },
    });
  }
}
