import { join } from 'node:path';
import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Registry } from 'prom-client';
import { Logger } from '#base/logger';
import type { Principal } from '#core/access';
import type { Answers } from '#core/api';
import { Questions, type Question } from '#core/catalog';
import { Embedder } from '#storage/sqlite';
import { Settings } from '#server/settings';
import { ReplicaManager } from '../follow/replica-manager.js';
import { SearchStore } from '../search/search-store.js';
import { Embeddings } from './embeddings.js';

/** Answers from the index, and with `--embeddings` by meaning too. */
@Injectable()
export class ReplicaQuestions extends Questions implements OnModuleInit, BeforeApplicationShutdown {
  private embeddings?: Embeddings;

  constructor(
    private readonly manager: ReplicaManager,
    private readonly store: SearchStore,
    private readonly settings: Settings,
    private readonly logger: Logger,
    private readonly metrics: Registry,
  ) {
    super();
  }

  /** A model that cannot be loaded stops the start, since answers would otherwise be worse without saying why. */
  async onModuleInit(): Promise<void> {
    const { embeddings: model, data } = this.settings;
    const folder = join(data, 'replica');
    if (model === undefined) return Embedder.removeVectors(folder);
    this.embeddings = new Embeddings(await Embedder.open(model, folder), this.manager, this.logger, this.metrics);
    this.embeddings.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.embeddings?.stop();
  }

  async ask(question: Question, principal: Principal): Promise<Answers> {
    const meaning = await this.embeddings?.meaningOf(question.text);
    return this.store.queryOf('ask')({ ...question, meaning }, principal);
  }
}
