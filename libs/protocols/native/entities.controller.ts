import { Controller } from '@nestjs/common';
import { Failure } from '#base/errors';
import { parseStored } from '#base/json';
import type { AspectReply } from '#core/api';
import { Catalog, Past, type ReadAspect } from '#core/catalog';
import { KeyRead } from '#server/http';
import { Serves, type Answer, type Call } from './route.js';

const ENTITY = 'GET /api/v1/entities/:urn';
const ASPECT = 'GET /api/v1/entities/:urn/aspects/:aspect';
const POINTS = 'GET /api/v1/entities/:urn/timeseries/:aspect';

@Controller()
export class EntitiesController {
  constructor(
    private readonly catalog: Catalog,
    private readonly past: Past,
  ) {}

  @Serves(ENTITY)
  @KeyRead()
  async entity({ principal, input }: Call<typeof ENTITY>): Answer<typeof ENTITY> {
    const { asOf, aspect: names } = input;
    const { urn, entity } = this.catalog.locate(input.urn);
    for (const name of names ?? []) this.catalog.aspectOf(entity, name);
    const all = asOf ? await this.past.entityAsOf(principal, urn, asOf) : await this.catalog.entity(principal, urn);
    if (all.length === 0) throw new Failure('notFound', `${urn} ${asOf ? 'did not exist then' : 'does not exist'}`);
    const wanted = all
      .filter(({ aspectName }) => names?.includes(aspectName) ?? true)
      .sort((a, b) => (a.aspectName < b.aspectName ? -1 : 1));
    return {
      urn,
      entityType: entity.name,
      aspects: Object.fromEntries(wanted.map((aspect) => [aspect.aspectName, bodyOf(aspect)])),
    };
  }

  @Serves(ASPECT)
  @KeyRead()
  async aspect({ principal, input }: Call<typeof ASPECT>): Answer<typeof ASPECT> {
    const { aspect: name, version } = input;
    const { urn, entity } = this.catalog.locate(input.urn);
    this.catalog.aspectOf(entity, name);
    const found =
      version === 0
        ? (await this.catalog.entity(principal, urn, [name]))[0]
        : await this.past.version(principal, urn, name, version);
    if (!found) throw new Failure('notFound', `${urn} has no ${name}${version === 0 ? '' : ` of version ${version}`}`);
    return bodyOf(found);
  }

  @Serves(POINTS)
  @KeyRead()
  async points({ principal, input }: Call<typeof POINTS>): Answer<typeof POINTS> {
    return { points: (await this.catalog.points(principal, { ...input, aspectName: input.aspect })).map(bodyOf) };
  }
}

function bodyOf({ value, version, sequence, time, actor, systemMetadata }: ReadAspect): AspectReply {
  return { value, version, sequence, time, actor, systemMetadata: parseStored(systemMetadata) };
}
