import { assetOf } from '#base/urn';
import type { Choice, NotedChange, Origin, SubscriptionFilter } from '#core/api';
import { isAlarm, originOf, subjectOf } from './alarm.js';

/** A change without its values. */
export interface Outline {
  readonly sequence: number;
  readonly urn: string;
  readonly aspectName: string;
  readonly runId: string;
  readonly isPoint: boolean;
  /** Of its value. */
  readonly bytes: number;
}

export interface Candidate extends Outline {
  readonly subject: string;
  readonly alarm?: 'breaking' | 'failedAssertions';
  /** Its place in the span's `origins`. */
  readonly origin: number;
}

/** A stretch of the log, arranged once for all the subscriptions that are matched against it. */
export class Span {
  /** The assets that changed. */
  readonly subjects: readonly string[];
  /** One for each alarm, and one for all the other changes of each asset. */
  readonly origins: Origin[] = [];
  private readonly candidates: readonly Candidate[];
  private readonly byKinds = new Map<string, readonly Candidate[]>();

  /** `suspects` holds at least every alarm among the outlines. */
  constructor(outlines: readonly Outline[], suspects: readonly NotedChange[]) {
    const alarms = new Map(suspects.filter(isAlarm).map((alarm) => [alarm.sequence, alarm]));
    const plainOrigins = new Map<string, number>();
    this.candidates = outlines.map((outline): Candidate => {
      const alarm = alarms.get(outline.sequence);
      if (alarm) {
        const kind = alarm.failedAssertion ? 'failedAssertions' : 'breaking';
        return { ...outline, subject: subjectOf(alarm), alarm: kind, origin: this.origins.push(originOf(alarm)) - 1 };
      }
      const subject = assetOf(outline.urn);
      const origin = plainOrigins.get(subject) ?? this.origins.push({ urn: subject, breaking: [] }) - 1;
      plainOrigins.set(subject, origin);
      return { subject, origin, ...outline };
    });
    this.subjects = [...new Set(this.origins.map(({ urn }) => urn))];
  }

  /** The changes of the kinds that a filter names, which add up. With none: all but the points that are no alarm. */
  ofKinds({ aspects = [], breaking = false, failedAssertions = false }: SubscriptionFilter): readonly Candidate[] {
    const key = `${breaking} ${failedAssertions} ${aspects.join()}`;
    const alarms = { breaking, failedAssertions };
    const isWanted = ({ aspectName, alarm, isPoint }: Candidate): boolean =>
      aspects.length > 0 || breaking || failedAssertions
        ? (alarm !== undefined && alarms[alarm]) || aspects.includes(aspectName)
        : !isPoint || alarm !== undefined;
    const found = this.byKinds.get(key) ?? this.candidates.filter(isWanted);
    this.byKinds.set(key, found);
    return found;
  }
}

/** Nothing if the filter takes every asset. */
export function choiceOf({ urns, query, types, filters, owner }: SubscriptionFilter): Choice | undefined {
  return (urns ?? query ?? types ?? filters ?? owner) ? { urns, query, types, filters, owner } : undefined;
}
