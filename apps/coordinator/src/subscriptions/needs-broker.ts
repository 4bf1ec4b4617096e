import type { SubscriptionFilter } from '#core/api';

export const NO_BROKER =
  'query, types, filters, owner and upstream need the index, which this coordinator lacks: give it --broker URL';

export function needsBroker({ query, types, filters, owner, upstream }: SubscriptionFilter): boolean {
  return (query ?? types ?? filters ?? owner) !== undefined || upstream === true;
}
