import type { Principal } from '#core/access';
import type { Body, DeliveryFormat, Impact, Input, Moment, NewSubscription, NotedChange, Reply } from '#core/api';

/** The body of a `json` delivery. */
export interface Delivery {
  /** The same on every attempt. */
  readonly id: string;
  readonly subscription: string;
  /** Of its last change. */
  readonly sequence: number;
  readonly changes: readonly NotedChange[];
  /** For each asset that broke or failed an assertion. */
  readonly impact?: readonly Impact[];
  /** Why `impact` is absent or cut short, though something broke. */
  readonly impactIncomplete?: string;
  readonly test?: true;
}

/** What a chat message says of all its changes, of which its delivery holds only the first. */
export interface Totals {
  readonly changes: number;
  readonly entities: number;
  readonly actors: readonly string[];
  readonly runIds: readonly string[];
}

export interface Notice {
  readonly delivery: Delivery;
  readonly totals: Totals;
  readonly displayNames: Readonly<Record<string, string>>;
}

/** Nothing but a courier may show or log its URL or secret. */
export interface Receiver {
  readonly url: string;
  readonly format: DeliveryFormat;
  readonly secret?: string;
}

export interface Courier {
  /** Throws a failure if the URL may not be called. */
  requireAllowed(url: string): void;
  /** Resolves once the receiver has taken it. What it throws holds no part of the URL or of the receiver's answer. */
  send(receiver: Receiver, notice: Notice, signal: AbortSignal): Promise<void>;
}

/**
 * What subscriptions need of the index and the graph. It answers within the request's `scope`, after its replica has caught
 * up, and throws without the grant `sync`.
 */
export abstract class Reach {
  abstract match(principal: Principal, request: Body<'POST /sync/reach'>): Promise<Reply<'POST /sync/reach'>>;

  abstract impact(principal: Principal, request: Body<'POST /sync/impact'>): Promise<Reply<'POST /sync/impact'>>;
}

/** A caller sees their own subscriptions. One with the grant `trim` sees everybody's, since any of them can hold a trim back. */
export abstract class Subscriptions {
  /** Starts delivering. Until then nothing can be created. Without `reach` there is no broker to ask. */
  abstract deliverBy(courier: Courier, reach?: Reach): void;

  abstract create(principal: Principal, subscription: NewSubscription): Promise<Reply<'POST /api/v1/subscriptions'>>;

  abstract list(principal: Principal): Promise<Reply<'GET /api/v1/subscriptions'>>;

  abstract show(principal: Principal, name: string): Promise<Reply<'GET /api/v1/subscriptions/:name'>>;

  abstract remove(principal: Principal, name: string): Promise<void>;

  abstract test(principal: Principal, name: string): Promise<Reply<'POST /api/v1/subscriptions/:name/test'>>;

  abstract replay(
    principal: Principal,
    name: string,
    after: Moment,
  ): Promise<Reply<'POST /api/v1/subscriptions/:name/replay'>>;
}

/** The breaking changes and failed assertions in the log that the caller may read. */
export abstract class Alarms {
  abstract recent(principal: Principal, query: Input<'GET /api/v1/alarms'>): Promise<Reply<'GET /api/v1/alarms'>>;
}

/** Those alarms that are on or above what somebody owns. */
export abstract class Alerts {
  abstract recent(principal: Principal, query: Input<'GET /api/v1/alerts'>): Promise<Reply<'GET /api/v1/alerts'>>;
}
