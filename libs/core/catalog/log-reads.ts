import type { Principal } from '#core/access';
import type { Input, Moment, Reply } from '#core/api';

export type HistoryQuery = Input<'GET /api/v1/entities/:urn/history'>;
export type HistoryPage = Reply<'GET /api/v1/entities/:urn/history'>;
export type MomentReply = Reply<'GET /api/v1/moment'>;
export type FeedQuery = Input<'GET /api/v1/changes'>;
export type FeedPage = Reply<'GET /api/v1/changes'>;
export type RejectionsQuery = Input<'GET /api/v1/rejections'>;
export type RejectionsPage = Reply<'GET /api/v1/rejections'>;

/** The changes of one entity, newest first, with what differs in each. */
export abstract class History {
  /** Throws without `READ`. */
  abstract page(principal: Principal, query: HistoryQuery): Promise<HistoryPage>;

  /** Throws a `gone` failure for a moment before the trim horizon. */
  abstract moment(principal: Principal, moment: Moment): Promise<MomentReply>;
}

/** The log as users read it: filtered, with previous values, and with only what the caller may read. */
export abstract class ChangeFeed {
  /** Waits until a change matches, the wait is over or `until` is reached. Throws a `conflict` failure behind a trim. */
  abstract page(principal: Principal, query: FeedQuery, signal: AbortSignal): Promise<FeedPage>;
}

/** What was refused without its sender being told. */
export abstract class Rejections {
  /** Newest first, and only of entities that the caller may read. */
  abstract page(principal: Principal, query: RejectionsQuery): Promise<RejectionsPage>;
}
