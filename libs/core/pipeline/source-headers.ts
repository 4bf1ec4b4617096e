import { z } from 'zod';
import { jsonEquals } from '#base/json';
import type { Proposal, Source } from '#core/events';
import { Refusal } from './refusal.js';

const HEADER = 'Withdraw-Edits';
const paths = z.array(z.array(z.string()));

/** Names ignore case. */
export function headerOf({ headers }: Proposal, name: string): string | undefined {
  return headers && Object.entries(headers).find(([sent]) => sent.toLowerCase() === name.toLowerCase())?.[1];
}

/** The paths of the items whose edits a proposal takes back, if it is such a proposal. */
export function readWithdrawal(proposal: Proposal, source: Source): string[][] | undefined {
  const { changeType, value } = proposal;
  const text = headerOf(proposal, HEADER);
  if (text === undefined) return undefined;
  if (source.kind !== 'edit' || changeType !== 'PATCH' || !jsonEquals(value, []))
    throw new Refusal('invalid', `headers.${HEADER}: goes with an empty PATCH that is sent with ?edit=true`);
  try {
    return paths.parse(JSON.parse(text));
  } catch {
    throw new Refusal('invalid', `headers.${HEADER}: must be a JSON list of paths, such as [["description"]]`);
  }
}
