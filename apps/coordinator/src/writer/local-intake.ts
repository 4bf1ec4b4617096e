import { Injectable } from '@nestjs/common';
import { StreamIntake, type Consumption, type StreamPosition } from '#core/catalog';
import { StreamPositions } from '#storage/postgres';
import { Writer } from './writer.js';

/** Takes streams to this coordinator's writer. */
@Injectable()
export class LocalIntake extends StreamIntake {
  constructor(
    private readonly writer: Writer,
    private readonly positions: StreamPositions,
  ) {
    super();
  }

  position(stream: string): Promise<StreamPosition | undefined> {
    return this.positions.get(stream);
  }

  check(consumption: Consumption): Promise<() => Promise<boolean>> {
    return this.writer.checkRecords(consumption);
  }
}
