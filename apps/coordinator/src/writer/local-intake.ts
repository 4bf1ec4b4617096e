import type { StreamIntake } from '#core/catalog';
import type { StreamPositions } from '#storage/postgres';
import type { Writer } from './writer.js';

/** Takes streams to this coordinator's writer. */
export function localIntake(writer: Writer, positions: StreamPositions): StreamIntake {
  return {
    position: (stream) => positions.get(stream),
    check: (consumption) => writer.checkRecords(consumption),
  };
}
