import { expect } from '@jest/globals';
import fc from 'fast-check';
import { datasetUrn, mcp } from '../support/server.js';
import {
  comparable,
  proposalOf,
  SHAPES,
  statedByOf,
  stepsOf,
  WhoSaid,
} from '../../libs/core/pipeline/who-said.fixture.js';

/** One aspect on a server, beside the model of who stated its items. */
export class FollowedAspect {
  taken = 0;
  rollbacks = 0;

  constructor(keep, aspect, seed) {
    Object.assign(this, { keep, aspect, seed, model: new WhoSaid(keep), urn: datasetUrn(`${keep}.${aspect}`) });
  }

  /** Takes more random steps, and compares after each. */
  async advance(server, count) {
    const { model, aspect, keep } = this;
    for (const raw of fc.sample(stepsOf(aspect), { seed: this.seed + this.taken, numRuns: count, unbiased: true })) {
      const runId = `${keep}-${aspect}-${this.taken++}`;
      const step = model.prepare(raw);
      if (step?.kind === 'rollback') await this.rollBack(server, model.runToUndo(step.pick));
      else if (step) await this.write(server, step, runId);
      const { aspects, sources } = await this.read(server);
      if (!aspects?.[aspect]) model.noteAbsent();
      expect({
        runId,
        items: aspects?.[aspect] ? SHAPES[aspect].read(aspects[aspect].value) : {},
        statedBy: comparable(keep, statedByOf(sources?.[aspect] ?? [])),
      }).toEqual({ runId, items: model.items, statedBy: comparable(keep, model.statedBy) });
    }
  }

  /** The aspect with its sources, and what rolling back each run would do. */
  async describe(server) {
    const previews = [];
    for (const runId of this.model.undoable) {
      const { restored, deleted, conflicts } = (await server.post(`/api/v1/runs/${runId}/rollback?dryRun`)).body;
      previews.push({ runId, restored, deleted, conflicts });
    }
    return { ...(await this.read(server)), previews };
  }

  async read(server) {
    const reply = await server.get(
      `/api/v1/entities/${encodeURIComponent(this.urn)}?sources=true&aspect=${this.aspect}`,
    );
    expect([200, 404]).toContain(reply.status);
    return reply.body;
  }

  async write(server, step, runId) {
    const { edit, value, ...rest } = proposalOf(this.aspect, step, runId);
    const { status, body } = await server.post(`/api/v1/proposals?edit=${edit}`, [
      mcp(this.urn, this.aspect, value, rest),
    ]);
    expect(status).toBe(200);
    this.model.write(step, rest.systemMetadata?.runId, body.results[0].status === 'applied');
  }

  async rollBack(server, runId) {
    if (!runId) return;
    const path = `/api/v1/runs/${runId}/rollback`;
    const { sequence } = (await server.post(`${path}?dryRun`)).body;
    expect((await server.post(`${path}?previewed=${sequence}`)).status).toBe(200);
    this.model.rollBack(runId);
    this.rollbacks++;
  }
}
