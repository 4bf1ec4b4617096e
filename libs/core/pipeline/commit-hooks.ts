import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { AspectSpec, PluginEntry, PluginKind } from '#model/registry';
import type { BoundModel } from '#core/catalog';
import type { AspectKey } from '#core/events';
import type { BoundPlugin, CommitContext, SideProposal, Write } from '#core/plugin-sdk';
import { admitValue, type AspectValue } from './aspect-value.js';
import { seenBy, type HidingWriter } from './hidden-parts.js';
import type { Overlay, Stamp } from './overlay.js';
import { callPlugin, handTo, requireAccepted } from './plugin-call.js';
import { runOf, type Provenance } from './provenance.js';
import { Refusal } from './refusal.js';

interface Shown {
  readonly urn: string;
  readonly aspectName: string;
  readonly value: JsonObject;
}

/** Calls the plugins that run inside the commit, letting them read one overlay. */
export class CommitHooks {
  /** The values that plugins have read for this overlay. */
  private readonly consulted: Shown[] = [];

  constructor(
    private readonly bound: BoundModel,
    private readonly overlay: Overlay,
    private readonly stamp: Stamp,
    private readonly canRead: (urn: string) => boolean = () => true,
    private readonly hiding?: HidingWriter,
  ) {}

  /** A plugin may quote whatever it was shown, so its refusal loses its words if the writer may not read all of that. */
  private discreetly<T>(entry: PluginEntry, { urn, aspectName, previous }: Write, work: () => T): T {
    const start = this.consulted.length;
    try {
      return work();
    } catch (error) {
      const shown = [...this.consulted.slice(start), ...(previous ? [{ urn, aspectName, value: previous }] : [])];
      if (!(error instanceof Refusal) || shown.every((each) => this.seesAllOf(each))) throw error;
      const why = `the reason is withheld, because it may quote an entity that ${this.stamp.actor} may not read`;
      throw new Refusal(error.code, `${aspectName}: refused by plugin ${entry.name}; ${why}`);
    }
  }

  private seesAllOf({ urn, aspectName, value }: Shown): boolean {
    const { bound, overlay, hiding } = this;
    return this.canRead(urn) && seenBy({ bound, overlay }, { urn, aspectName, hiding }, value) === value;
  }

  mutate(provenance: Provenance, aspect: AspectSpec, write: Omit<Write, 'value'>, proposed: AspectValue): AspectValue {
    let current = proposed;
    for (const { entry, code } of this.matching('mutator', write)) {
      if (!code.onWrite) continue;
      const input = handTo(entry, { value: current.value, ...write });
      this.discreetly(entry, write, () => {
        const value = callPlugin(entry, () => code.onWrite?.(input, this.context(entry, provenance)));
        if (value !== undefined && value !== current.value) current = blaming(entry, () => admitValue(aspect, value));
      });
    }
    return current;
  }

  /** Hands each proposal to `decide`, so that its rejection can name the plugin. */
  forEachSideProposal(provenance: Provenance, write: Write, decide: (proposal: SideProposal) => void): void {
    for (const { entry, code } of this.matching('mcpSideEffect', write)) {
      this.discreetly(entry, write, () => {
        const proposals = callPlugin(entry, () => code.propose(handTo(entry, write), this.context(entry, provenance)));
        blaming(entry, () => proposals?.forEach(decide));
      });
    }
  }

  validate(provenance: Provenance, write: Write): void {
    for (const { entry, code } of this.matching('validator', write)) {
      if (!code.preCommit) continue;
      this.discreetly(entry, write, () => {
        const verdict = callPlugin(entry, () =>
          code.preCommit?.(handTo(entry, write), this.context(entry, provenance)),
        );
        requireAccepted(entry, write.aspectName, verdict);
      });
    }
  }

  /** Whatever was proposed, a write is logged as an UPSERT. So a plugin that lists UPSERT cannot be got round by another type. */
  private matching<Kind extends PluginKind>(kind: Kind, write: Write): readonly BoundPlugin<Kind>[] {
    return this.bound.plugins.matching(
      kind,
      write,
      write.changeType,
      write.changeType === 'DELETE' ? 'DELETE' : 'UPSERT',
    );
  }

  private context({ options }: PluginEntry, provenance: Provenance): CommitContext {
    const { model } = this.bound;
    const stored = (urn: string, aspectName: string | undefined): string | undefined => {
      if (aspectName === undefined || !model.aspects.has(aspectName) || urn.includes('\0')) return undefined;
      return this.overlay.live({ urn, aspectName, pointId: '' } satisfies AspectKey)?.value;
    };
    return {
      options,
      model,
      actor: this.stamp.actor,
      runId: runOf(provenance),
      source: provenance.source,
      now: this.stamp.time,
      read: (urn, aspectName) => {
        const text = stored(urn, aspectName);
        if (text === undefined) return undefined;
        const value = parseStored(text);
        this.consulted.push({ urn, aspectName, value });
        return value;
      },
      exists: (urn) => stored(urn, model.entity(entityTypeOf(urn))?.keyAspect.name) !== undefined,
    };
  }
}

function blaming<T>(entry: PluginEntry, work: () => T): T {
  return callPlugin(entry, () => {
    try {
      return work();
    } catch (error) {
      throw error instanceof Refusal
        ? new Refusal(error.code, `plugin ${entry.name} made a write that was refused: ${error.message}`)
        : error;
    }
  });
}
