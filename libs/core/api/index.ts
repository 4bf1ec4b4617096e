export type {
  AssetAssertion,
  AssetColumn,
  AssetProfile,
  ForeignKey,
  Label,
  Place,
  Statements,
  TableProfile,
} from './assets.js';
export type { Extent, LoggedChange, RunExtent, Tally, ValueChange } from './changes.js';
export type { AssetCheck, CheckTally, Scorecard, ScoredGroup } from './checks.js';
export type { AspectReply } from './entities.js';
export * from './input.js';
export type { AffectedAsset, ImpactReply, LineageGap, LineageLink, LineageReply } from './lineage.js';
export type { Holder, Verdict } from './maintenance.js';
export * from './moment.js';
export type { Impact, ProposalResult, ProposalsReply } from './proposals.js';
export type { ListedRejection, RejectionCounts, RejectionFilter } from './rejections.js';
export * from './results.js';
export type { Route } from './route.js';
export * from './routes.js';
export type { KeptAspect, ListedRun, RollbackReply, RunSummary } from './runs.js';
export type {
  Answers,
  BrowseGroup,
  BrowsePage,
  EntitySummary,
  Facet,
  FacetValue,
  FieldMatch,
  SearchHit,
  SearchPage,
} from './search.js';
export type { IssuedCredential, PersonalToken } from './sign-in.js';
export type { ItemStatement, StatedItem } from './sources.js';
export type { SheetChange, SheetRemark, SheetReport } from './sheets.js';
export type {
  Choice,
  DeliveryFormat,
  DeliveryState,
  ListedSubscription,
  NewSubscription,
  NotedChange,
  Origin,
  SubscriptionFilter,
} from './subscriptions.js';
export { changeSchema, cursorSchema } from './sync.js';
export type { TwinDecision, TwinsDecided, TwinsPage } from './twins.js';
