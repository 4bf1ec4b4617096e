import type { Database } from 'better-sqlite3';
import type { LinkKind, LinkStore } from '#core/indexing';
import { FOREVER } from '../schema.js';
import type { Nodes } from './nodes.js';

/** A link that a new value repeats keeps its row. `onChange` is given both names of each link that begins or ends. */
export function linkStore(db: Database, nodes: Nodes, onChange: (urn: string) => void): LinkStore {
  const holding = db.prepare<[number, string], { id: number; other: string; kind: LinkKind }>(`
    SELECT l.id, n.urn AS other, kind FROM name_links l JOIN nodes n ON n.id = other
    WHERE owner = ? AND until = ${FOREVER} AND aspect = ?`);
  const end = db.prepare('UPDATE name_links SET until = ? WHERE id = ?');
  const begin = db.prepare(
    `INSERT INTO name_links (owner, aspect, other, kind, since, until) VALUES (?, ?, ?, ?, ?, ${FOREVER})`,
  );

  return {
    put({ urn, aspectName }, sequence, links) {
      const owner = nodes.idOf(urn);
      const wanted = new Map(links.map((link) => [`${link.kind} ${link.other}`, link]));
      const ended = holding.all(owner, aspectName).filter(({ kind, other }) => !wanted.delete(`${kind} ${other}`));
      for (const { id } of ended) end.run(sequence, id);
      for (const { other, kind } of wanted.values()) begin.run(owner, aspectName, nodes.idOf(other), kind, sequence);
      for (const { other } of [...ended, ...wanted.values()]) for (const name of [urn, other]) onChange(name);
    },
  };
}
