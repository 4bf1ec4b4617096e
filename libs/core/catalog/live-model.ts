import { Failure } from '#base/errors';
import type { Model } from '#model/registry';
import type { PluginSet } from '#core/plugin-sdk';

/** A logged model with this process's code for its plugins. */
export interface BoundModel {
  /** Of the change that logged it. */
  readonly sequence: number;
  readonly model: Model;
  readonly plugins: PluginSet;
}

/** The model that this process serves. Take `current` once per request, so that one request sees one model. */
export class LiveModel {
  private bound?: BoundModel;
  private readonly listeners = new Set<(bound: BoundModel) => void>();

  get loaded(): BoundModel | undefined {
    return this.bound;
  }

  get current(): BoundModel {
    if (!this.bound) throw new Failure('unavailable', 'this server has not got the model from the coordinator yet');
    return this.bound;
  }

  set(bound: BoundModel): void {
    this.bound = bound;
    for (const listener of this.listeners) listener(bound);
  }

  onChange(listener: (bound: BoundModel) => void): void {
    this.listeners.add(listener);
  }
}
