import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import { Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { toggled, useAddress } from '../address.js';
import { guessName } from '../ui/names.js';
import { EntityPreview } from '../ui/preview.js';
import { TroubleMark } from './trouble-mark.js';
import { sideId, type VisibleSide } from './visible-graph.js';

type EntityNode = Node<{ sides: readonly VisibleSide[]; names?: readonly string[]; isStart: boolean }, 'entity'>;
type RestNode = Node<{ side: VisibleSide }, 'rest'>;
export type GraphNode = EntityNode | RestNode;

export const NODE_TYPES = { entity: EntityCard, rest: RestCard };

function Handles(): ReactNode {
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </>
  );
}

function EntityCard({ id, data: { sides, names, isStart } }: NodeProps<EntityNode>): ReactNode {
  return (
    <div className={isStart ? 'graph-node start' : 'graph-node'}>
      <Handles />
      <EntityPreview urn={id} names={names} variant="node" />
      <TroubleMark urn={id} />
      {sides.map((side) => (
        <SideButton key={side.direction} side={side} />
      ))}
    </div>
  );
}

function SideButton({ side }: { side: VisibleSide }): ReactNode {
  const address = useAddress();
  const label = `${side.isOpen ? 'Collapse' : 'Expand'} ${side.direction} of ${guessName(side.urn)}`;
  return (
    <button
      className={`side-button nopan ${side.direction}`}
      aria-expanded={side.isOpen}
      title={label}
      onClick={() => address.replace({ toggle: toggled(address.getAll('toggle'), sideId(side)) })}
    >
      <span className="spoken">{label}</span>
      {side.isOpen ? <Minus size={11} /> : <span aria-hidden>+{side.hidden}</span>}
    </button>
  );
}

function RestCard({ id, data: { side } }: NodeProps<RestNode>): ReactNode {
  const address = useAddress();
  return (
    <div className="graph-node rest">
      <Handles />
      <button className="nopan" onClick={() => address.replace({ more: [...address.getAll('more'), id] })}>
        {side.hidden.toLocaleString()} more {side.direction}
      </button>
    </div>
  );
}
