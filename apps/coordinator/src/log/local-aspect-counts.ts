import { Injectable } from '@nestjs/common';
import { Failure, LIMITS } from '#base/errors';
import type { Principal } from '#core/access';
import { AspectCounts, LiveModel } from '#core/catalog';
import { CurrentAspects } from '#storage/postgres';

@Injectable()
export class LocalAspectCounts extends AspectCounts {
  constructor(
    private readonly current: CurrentAspects,
    private readonly liveModel: LiveModel,
  ) {
    super();
  }

  async count({ readScope }: Principal, aspectName: string, urnLike = '%'): Promise<number> {
    if (Buffer.byteLength(urnLike) > LIMITS.urnBytes)
      throw new Failure('invalid', `urnLike: is over the limit of ${LIMITS.urnBytes} bytes for a URN`);
    if (urnLike.replaceAll('\\\\', '').endsWith('\\'))
      throw new Failure('invalid', 'urnLike: ends with a backslash that escapes nothing');
    if (urnLike.includes('\0') || !this.liveModel.current.model.aspects.has(aspectName)) return 0;
    return this.current.count(aspectName, urnLike, readScope);
  }
}
