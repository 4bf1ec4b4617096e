import type { Json } from '#base/json';
import type { Principal } from '#core/access';
import type { PutCondition, TableId } from '#core/tables';

/** Writes to one table. Each gives its new version, or 0 if nothing changed. */
export interface TableWriter {
  put(spec: Json | undefined, condition: PutCondition): Promise<number>;
  edit(request: Json | undefined, ifVersion?: number): Promise<number>;
  delete(): Promise<number>;
}

export interface DeltaWriter {
  /** Somebody else's edit. Throws without `WRITE` on its table. */
  apply(delta: Json | undefined): Promise<number>;
}

/**
 * A table's edit runs inside the commit, so only a coordinator has this. Permission is a step of its own, because Druid
 * answers 403 before it reads a body.
 */
export abstract class TableWrites {
  /** Throws without `WRITE` on the table. */
  abstract table(principal: Principal, id: TableId): TableWriter;

  /** Throws without `WRITE` on Druid's resource `CONFIG`. */
  abstract deltas(principal: Principal): DeltaWriter;
}
