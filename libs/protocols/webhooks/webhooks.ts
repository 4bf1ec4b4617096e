import { Injectable, Optional, type OnApplicationBootstrap } from '@nestjs/common';
import { Reach, Subscriptions } from '#core/catalog';
import { OwnToken, Settings } from '#server/settings';
import { brokerReach } from './broker-reach.js';
import { httpCourier } from './courier.js';

@Injectable()
export class Webhooks implements OnApplicationBootstrap {
  constructor(
    private readonly settings: Settings,
    private readonly subscriptions: Subscriptions,
    /** Present inside `serve`. */
    @Optional() private readonly reach?: Reach,
  ) {}

  onApplicationBootstrap(): void {
    const { settings } = this;
    if (settings.webhookAllow.length === 0) return;
    const remote = settings.broker.length > 0 ? brokerReach(settings.broker, new OwnToken(settings)) : undefined;
    this.subscriptions.deliverBy(httpCourier(settings), this.reach ?? remote);
  }
}
