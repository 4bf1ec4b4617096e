import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import { formatMoment, Past, type Moment, type ReadAspect } from '#core/catalog';
import { STATUS_OF } from '#server/http';
import { parseJson, stringifyJson, type JsonObject } from '#base/json';
import { Failure, type FailureCode } from '#base/errors';
import { Settings } from '#server/settings';

type AspectBody = Pick<ReadAspect, 'value' | 'version' | 'sequence' | 'time' | 'actor'> & {
  systemMetadata: JsonObject;
};

const TIMEOUT_MS = 30_000;

/** Asks the coordinator's native routes, which check permission and apply read mutators. */
@Injectable()
export class RemotePast extends Past {
  constructor(private readonly settings: Settings) {
    super();
  }

  async entityAsOf(principal: Principal, urn: string, moment: Moment): Promise<ReadAspect[]> {
    const entity = await this.get<{ aspects: Record<string, AspectBody> }>(
      principal,
      urn,
      `?asOf=${formatMoment(moment)}`,
    );
    return Object.entries(entity?.aspects ?? {}).map(([aspectName, body]) => aspectOf(urn, aspectName, body));
  }

  async version(
    principal: Principal,
    urn: string,
    aspectName: string,
    version: number,
  ): Promise<ReadAspect | undefined> {
    const body = await this.get<AspectBody>(
      principal,
      urn,
      `/aspects/${encodeURIComponent(aspectName)}?version=${version}`,
    );
    return body && aspectOf(urn, aspectName, body);
  }

  private async get<Body>({ credential }: Principal, urn: string, rest: string): Promise<Body | undefined> {
    const url = `${this.settings.coordinator}/api/v1/entities/${encodeURIComponent(urn)}${rest}`;
    const { status, body } = await fetch(url, {
      headers: credential ? { authorization: credential } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    })
      .then(async (reply) => ({
        status: reply.status,
        body: parseJson(await reply.text()) as Body & { detail: string },
      }))
      .catch((cause: unknown) => {
        throw new Failure('unavailable', 'only the coordinator has past values, and it does not answer', { cause });
      });
    if (status === 200) return body;
    if (status === 404) return undefined;
    const code = Object.entries(STATUS_OF).find(([, each]) => each === status)?.[0] as FailureCode | undefined;
    throw new Failure(code ?? 'unavailable', body.detail);
  }
}

function aspectOf(urn: string, aspectName: string, body: AspectBody): ReadAspect {
  return { ...body, urn, aspectName, pointId: '', systemMetadata: stringifyJson(body.systemMetadata) };
}
