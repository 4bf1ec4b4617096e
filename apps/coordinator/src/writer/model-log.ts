import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { oneAtATime, pause } from '#base/async';
import { Failure, messageOf } from '#base/errors';
import { parseJson, stringifyJson } from '#base/json';
import { Logger } from '#base/logger';
import { compileModel, type ModelDefinition } from '#model/registry';
import { SYSTEM } from '#core/access';
import { LiveModel, type BoundModel, type LoggedModel } from '#core/catalog';
import { describeRejections, type Keep } from '#core/events';
import { loadPlugins } from '#core/plugins';
import { seedProposals } from '#core/seed';
import { keepOf } from '#core/sources';
import { CurrentAspects, Database, HeadWatch, LogReader, LogTransaction } from '#storage/postgres';
import { Readiness, Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { decideAt } from './commit-group.js';
import { prepare } from './write-request.js';

/** Throws to refuse a new model. It runs under the lock on the log's head, so nothing is written while it looks. */
export type Admit = (logged: ModelDefinition, stored: CurrentAspects) => Promise<void> | void;

const FOLLOW_MS = 1000;

/** Keeps this process's model equal to the newest one in the log, and logs new ones. */
@Injectable()
export class ModelLog implements OnApplicationBootstrap {
  /** So that a slow refresh cannot put an older model over a newer one. */
  private readonly enqueue = oneAtATime();
  private keepToLog: Keep | undefined;

  constructor(
    private readonly database: Database,
    private readonly watch: HeadWatch,
    private readonly liveModel: LiveModel,
    private readonly settings: Settings,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
    readiness: Readiness,
  ) {
    this.keepToLog = settings.keep;
    readiness.add('plugins', () => liveModel.current.plugins.missing.join('; ') || undefined);
  }

  /**
   * Logs the definition unless the log has it already, and serves it. An empty log gets the seed data in the same transaction.
   * This coordinator's `--keep` is logged with its first model. After that the logged one stays, whoever set it.
   */
  publish(given: ModelDefinition, admit?: Admit): Promise<void> {
    return this.enqueue(async () => {
      let code = await this.bind(given);
      if (code.plugins.missing.length > 0) throw new Failure('invalid', code.plugins.missing.join('\n'));
      const head = await LogTransaction.run(this.database, async (log) => {
        const logged = await new LogReader(log.sql).change(log.head.modelSequence);
        const keep = this.keepToLog ?? (logged?.value ? definitionOf(logged.value).keep : undefined);
        const definition = { ...given, keep: keep === 'edits' ? undefined : keep };
        if (definition.keep !== given.keep) code = { ...code, model: compileModel(definition) };
        const value = stringifyJson(definition);
        if (logged?.value === value) return log.head;
        if (logged?.value) await admit?.(definitionOf(logged.value), new CurrentAspects(log.sql));
        log.appendControl({ kind: 'model', actor: SYSTEM.actor, value });
        if (!logged) await seed(log, { ...code, sequence: log.head.sequence });
        return log.head;
      });
      this.keepToLog = undefined;
      this.liveModel.set({ ...code, sequence: head.modelSequence });
      this.watch.announce(head.sequence);
    });
  }

  /** Logs this coordinator's `--keep` with the logged model, if its own model was refused. */
  async publishKeep(): Promise<void> {
    const { model } = this.liveModel.current;
    if (this.keepToLog !== undefined && this.keepToLog !== keepOf(model)) await this.publish(model.definition);
  }

  /** Nothing if the log is empty. */
  async logged(): Promise<LoggedModel | undefined> {
    const reader = new LogReader(this.database);
    const change = await reader.change((await reader.head()).modelSequence);
    return change?.value ? { sequence: change.sequence, definition: definitionOf(change.value) } : undefined;
  }

  /** Serves the logged model, looking again for any plugin that was missing. */
  refresh(): Promise<void> {
    return this.enqueue(async () => {
      const { modelSequence } = await new LogReader(this.database).head();
      const served = this.liveModel.loaded;
      if (served?.sequence === modelSequence && served.plugins.missing.length === 0) return;
      const logged = await this.logged();
      if (!logged) throw new Failure('unavailable', 'the database holds no log any more: restart the coordinator');
      const code = await this.bind(logged.definition);
      if (served?.sequence === logged.sequence && code.plugins.missing.length > 0) return;
      this.liveModel.set({ ...code, sequence: logged.sequence });
    });
  }

  onApplicationBootstrap(): void {
    if (this.database.server) void this.followOtherCoordinators();
  }

  private async followOtherCoordinators(): Promise<void> {
    while (await pause(FOLLOW_MS, this.shutdown.signal)) {
      await this.refresh().catch((error: unknown) =>
        this.logger.debug(`could not look for a new model: ${messageOf(error)}`),
      );
    }
  }

  private async bind(definition: ModelDefinition): Promise<Omit<BoundModel, 'sequence'>> {
    return { model: compileModel(definition), plugins: await loadPlugins(definition, this.settings.models) };
  }
}

function definitionOf(text: string): ModelDefinition {
  return parseJson(text) as unknown as ModelDefinition;
}

async function seed(log: LogTransaction, bound: BoundModel): Promise<void> {
  const request = await prepare(bound, {
    principal: SYSTEM,
    units: [{ proposals: seedProposals(bound.model) }],
    store: 'none',
  });
  const [decision] = await decideAt(log, bound, [request]);
  const faults = describeRejections(decision?.outcomes.flat() ?? []);
  if (faults)
    throw new Failure(
      'invalid',
      `the model rejects the seed data (platforms, data types, ownership types):\n${faults}`,
    );
  log.append(decision?.drafts ?? []);
}
