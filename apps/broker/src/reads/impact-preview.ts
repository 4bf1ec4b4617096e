import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import { DryRun, Graph, Preview, type Previewed, type PreviewRequest } from '#core/catalog';
import { Freshness } from './freshness.js';
import { impactOf } from './impact.js';

/** The coordinator decides the proposals, and this broker's graph says what they would break. */
@Injectable()
export class ImpactPreview extends Preview {
  constructor(
    private readonly dryRun: DryRun,
    private readonly graph: Graph,
    private readonly freshness: Freshness,
  ) {
    super();
  }

  async preview(principal: Principal, request: PreviewRequest): Promise<Previewed> {
    const receipt = await this.dryRun.preview(principal, request);
    const { changes = [] } = receipt;
    const breaks = changes.some(({ diff }) => diff?.some(({ breaking }) => breaking));
    const behind = breaks ? await this.freshness.forIndexRead('native') : 0;
    const impact = await impactOf(changes, this.graph, principal);
    return { ...receipt, impact, behind };
  }
}
