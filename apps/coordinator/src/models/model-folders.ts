import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Failure, isFailure, messageOf } from '#base/errors';
import { Logger } from '#base/logger';
import {
  compileModel,
  discoverRegistries,
  isSameRegistry,
  judgeChange,
  loadRegistries,
  ModelError,
  type LoadedModel,
  type ModelDefinition,
  type RegistryInfo,
  type RegistrySource,
} from '#model/registry';
import { LiveModel, type ModelStatus, type RefusedRegistry } from '#core/catalog';
import { loadPlugins } from '#core/plugins';
import type { CurrentAspects } from '#storage/postgres';
import { Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { ModelLog } from '../writer/model-log.js';
import { FolderWatch } from './folder-watch.js';
import { storedConflicts } from './stored-conflicts.js';

/** Logs the model that the `--models` folders hold, at the start and after each change. What it refuses changes nothing. */
@Injectable()
export class ModelFolders implements ModelStatus, OnApplicationBootstrap {
  private readonly watch: FolderWatch;
  sources: readonly RegistrySource[] = [];
  refusals: readonly RefusedRegistry[] = [];

  constructor(
    private readonly modelLog: ModelLog,
    private readonly liveModel: LiveModel,
    private readonly settings: Settings,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {
    this.watch = new FolderWatch(settings.models);
  }

  /** A folder that cannot be read is a bad setting, and stops the start. A broken model in it does not. */
  async load(): Promise<void> {
    try {
      await this.apply(discoverRegistries(this.settings.models));
      await this.modelLog.publishKeep();
    } catch (error) {
      throw error instanceof ModelError ? new Failure('invalid', `--models ${error.message}`) : error;
    }
  }

  onApplicationBootstrap(): void {
    if (this.settings.models.length > 0) void this.watch.run(this.shutdown.signal, () => this.reload());
  }

  /** False if the database could not be asked, so that it is worth trying again. */
  private async reload(): Promise<boolean> {
    try {
      await this.apply(discoverRegistries(this.settings.models));
    } catch (error) {
      if (!(error instanceof ModelError)) {
        this.logger.warn(`could not load the changed model yet: ${messageOf(error)}`);
        return false;
      }
      this.refusals = this.refuse(
        this.sources.filter(({ builtIn }) => !builtIn),
        error,
      );
    }
    return true;
  }

  /** A refused registry that was never served is left out, so that it holds up no other. One that is served holds up the whole change. */
  private async apply(found: readonly RegistrySource[]): Promise<void> {
    const served = (await this.modelLog.logged())?.definition.registries;
    const refusals: RefusedRegistry[] = [];
    let sources = found;
    for (let error = await this.publish(sources); error; error = await this.publish(sources)) {
      const culprits = culpritsOf(error, sources, served ?? []);
      const rest = sources.filter((source) => !culprits.includes(source));
      const keepsServed = (served ?? []).every((registry) => rest.some((source) => isSameRegistry(source, registry)));
      const canGoOn = keepsServed && rest.length < sources.length && !culprits.some(({ builtIn }) => builtIn);
      if (!canGoOn && !served) throw error;
      refusals.push(...this.refuse(culprits, error));
      if (!canGoOn) {
        await this.modelLog.refresh();
        break;
      }
      sources = rest;
    }
    [this.sources, this.refusals] = [found, refusals];
  }

  /** Gives the reason if the model is refused. */
  private async publish(sources: readonly RegistrySource[]): Promise<ModelError | undefined> {
    let loaded: LoadedModel | undefined;
    try {
      const candidate = (loaded = loadRegistries(sources));
      const before = this.liveModel.loaded?.sequence;
      await this.modelLog.publish(candidate.definition, (logged, stored) => this.admit(candidate, logged, stored));
      for (const warning of candidate.warnings) this.logger.warn(warning);
      if (before !== undefined && before !== this.liveModel.current.sequence)
        this.logger.info('serving the changed model', { sequence: this.liveModel.current.sequence });
      return undefined;
    } catch (error) {
      if (error instanceof ModelError) return error;
      if (!loaded || !isFailure(error, 'invalid')) throw error;
      const missing = loaded.locateMissing(await loadPlugins(loaded.definition, this.settings.models));
      return new ModelError(missing.length > 0 ? missing : [error.message]);
    }
  }

  private async admit(loaded: LoadedModel, logged: ModelDefinition, stored: CurrentAspects): Promise<void> {
    const change = judgeChange(compileModel(logged), compileModel(loaded.definition), loaded);
    if (change.refusals.length > 0) throw new ModelError(change.refusals);
    const conflicts = await storedConflicts(change, stored.all());
    if (conflicts.length === 0) return;
    const detailed = conflicts.map(({ reason, example }) => `${reason}, such as ${example}`);
    if (!this.settings.auth) throw new ModelError(detailed);
    // Anyone may read /config, so with access control the stored values are named only in the log.
    for (const line of detailed) this.logger.warn(line);
    throw new ModelError(conflicts.map(({ reason }) => reason));
  }

  private refuse(culprits: readonly RegistryInfo[], { message: reason }: ModelError): RefusedRegistry[] {
    this.logger.error(`refused a change to the model: ${reason}`, { registries: culprits.map(({ id }) => id) });
    return culprits.map(({ id, version, builtIn }) => {
      const earlier = this.refusals.find((refusal) => isSameRegistry(refusal, { id, version, builtIn }));
      return { id, version, builtIn, reason, count: (earlier?.count ?? 0) + 1 };
    });
  }
}

/** The registries whose files the error names. Failing that, those that are gone, or else every custom one. */
function culpritsOf(
  { messages }: ModelError,
  sources: readonly RegistrySource[],
  served: readonly RegistryInfo[],
): readonly RegistryInfo[] {
  const custom = sources.filter(({ builtIn }) => !builtIn);
  const isNamed = (file: string | undefined): boolean => messages.some((message) => message.startsWith(`${file}:`));
  const named = (among: readonly RegistrySource[]): RegistrySource[] =>
    among.filter(({ registryFile, schemaFiles }) => [registryFile, ...schemaFiles].some(isNamed));
  const gone = served.filter((registry) => !sources.some((source) => isSameRegistry(source, registry)));
  return [named(custom), gone, custom].find((suspects) => suspects.length > 0) ?? named(sources);
}
