import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { call } from '../api/http.js';
import { useModel, type ModelSchema } from '../api/model.js';
import { EditNotices } from '../editing/edit-notices.js';
import type { ActionProps } from '../editing/entity-actions.js';
import type { Edit } from '../editing/patches.js';
import { Picker } from '../editing/picker.js';
import { None, Section, useEditing } from '../editing/section.js';
import { stampNow } from '../editing/stamp.js';
import { fetchStored } from '../editing/stored-entity.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Dialog } from '../ui/dialog.js';
import { words } from '../ui/names.js';
import { Loaded } from '../ui/states.js';
import { additionOf, removalOf, SIDES, typesOnSide, type Edge, type Side } from './lineage-edits.js';
import { RemovableCard } from './removable-card.js';

const PAGE_SIZE = 25;

/** The direct neighbours of every name of the asset, to add to and remove from. */
export default function LineageDialog({ entity, onClose }: ActionProps): ReactNode {
  return (
    <Dialog title={`Edit the lineage of ${entity.name}`} onClose={onClose}>
      <Loaded query={useModel()}>
        {(model) => SIDES.map((side) => <Neighbours key={side} entity={entity} model={model} side={side} />)}
      </Loaded>
      <EditNotices />
    </Dialog>
  );
}

async function fetchEdges(names: readonly string[], direction: Side): Promise<{ edges: Edge[]; truncated: boolean }> {
  const walks = await Promise.all(names.map((urn) => call('GET /api/v1/lineage/:urn', { urn, direction, depth: 1 })));
  const edges = walks.flatMap((walk) => walk.edges).filter((edge) => !names.includes(edge[direction]));
  return { edges, truncated: walks.some(({ truncated }) => truncated) };
}

async function removalsOf(model: ModelSchema, edges: readonly Edge[]): Promise<Edit[]> {
  const ends = await Promise.all(
    edges.map(({ upstream, downstream }) => Promise.all([fetchStored(upstream), fetchStored(downstream)])),
  );
  const edits = ends.flatMap(([upstream, downstream]) => removalOf(model, { upstream, downstream }));
  if (edits.length === 0) throw new Error('Neither end lists this edge. It follows from another aspect, so edit that.');
  return edits;
}

function Neighbours({ entity, model, side }: EntityProps & { model: ModelSchema; side: Side }): ReactNode {
  const { urn, names = [urn] } = entity;
  const editing = useEditing(urn);
  const [maxShown, setMaxShown] = useState(PAGE_SIZE);
  const query = useQuery({ queryKey: ['edited lineage', names, side], queryFn: () => fetchEdges(names, side) });
  const { edges = [], truncated } = query.data ?? {};
  const neighbours = [...new Set(edges.map((edge) => edge[side]))];
  const entityTypes = typesOnSide(model, entity.entityType, side);
  if (entityTypes.length === 0) return null;

  const picker = (
    <Picker
      label={`Find what lies ${side}`}
      entityTypes={entityTypes}
      taken={[...names, ...neighbours]}
      onPick={({ urn: other, name }) =>
        editing.send(`add “${name}” ${side} of ${entity.name}`, () => [
          additionOf(model, { upstream: urn, downstream: urn, [side]: other }, stampNow()),
        ])
      }
      onCancel={() => editing.setAdding(false)}
    />
  );
  const remove = (other: string, name: string): void =>
    editing.send(`remove “${name}” ${side} of ${entity.name}`, () =>
      removalsOf(
        model,
        edges.filter((edge) => edge[side] === other),
      ),
    );
  const list = (
    <div className="panel list">
      {neighbours.slice(0, maxShown).map((other) => (
        <RemovableCard key={other} urn={other} blocker={editing.blocker} onRemove={(name) => remove(other, name)} />
      ))}
    </div>
  );
  return (
    <Section title={words(side)} opener={{ label: `Add ${side}` }} editing={editing} form={picker}>
      <Loaded query={query}>{() => (neighbours.length === 0 ? <None /> : list)}</Loaded>
      {neighbours.length > maxShown && (
        <button className="link" onClick={() => setMaxShown(maxShown * 4)}>
          Show more of {neighbours.length.toLocaleString()}
        </button>
      )}
      {truncated && <p className="notice warning">There are more than can be listed.</p>}
    </Section>
  );
}
