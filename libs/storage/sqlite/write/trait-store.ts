import type { Database } from 'better-sqlite3';
import type { TraitStore } from '#core/indexing';
import type { Nodes } from './nodes.js';

export function traitStore(db: Database, nodes: Nodes): TraitStore {
  const held = db.prepare<[number, string], number>('SELECT named FROM traits WHERE node = ? AND aspect = ?').pluck();
  const remove = db.prepare('DELETE FROM traits WHERE node = ? AND aspect = ? AND named = ?');
  const add = db.prepare('INSERT INTO traits VALUES (?, ?, ?)');
  const stamp = db.prepare(
    'INSERT INTO trait_stamps VALUES (?, ?) ON CONFLICT DO UPDATE SET sequence = excluded.sequence',
  );

  return {
    put({ urn, aspectName }, sequence, named) {
      const node = nodes.idOf(urn);
      const gained = new Set(named.map((each) => nodes.idOf(each)));
      const lost = held.all(node, aspectName).filter((id) => !gained.delete(id));
      for (const id of lost) remove.run(node, aspectName, id);
      for (const id of gained) add.run(node, aspectName, id);
      for (const id of [...lost, ...gained]) stamp.run(id, sequence);
    },
  };
}
