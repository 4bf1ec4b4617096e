import { signedInActor } from '../api/session.js';
import type { Subject } from './statement-edits.js';

export interface Draft {
  /** The description that the user began from. */
  readonly initial: string;
  readonly text: string;
}

const keyOf = ({ urn, fieldPath }: Subject): string =>
  `cadastre.draft ${JSON.stringify([signedInActor(), urn, fieldPath])}`;

/** An unsaved description lasts as long as the browser's tab, through other pages and reloads. */
export function readDraft(subject: Subject): Draft | undefined {
  const stored = sessionStorage.getItem(keyOf(subject));
  return stored === null ? undefined : (JSON.parse(stored) as Draft);
}

export function keepDraft(subject: Subject, draft: Draft): void {
  if (draft.text === draft.initial) dropDraft(subject);
  else sessionStorage.setItem(keyOf(subject), JSON.stringify(draft));
}

export function dropDraft(subject: Subject): void {
  sessionStorage.removeItem(keyOf(subject));
}

const lastSent = new Map<string, Draft>();

export function noteSent(subject: Subject, draft: Draft): void {
  lastSent.set(keyOf(subject), draft);
}

/** The user may begin again from the same text while a save is on its way. To find that one stored is no conflict. */
export function wasSent(subject: Subject, { initial, text }: Draft): boolean {
  const sent = lastSent.get(keyOf(subject));
  return sent?.initial === initial && sent.text === text;
}
