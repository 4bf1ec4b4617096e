import type { ReactNode } from 'react';
import { EditNotices } from '../editing/edit-notices.js';
import type { ActionProps } from '../editing/entity-actions.js';
import { Picker } from '../editing/picker.js';
import { None, Section, useEditing } from '../editing/section.js';
import { Dialog } from '../ui/dialog.js';
import { RemovableCard } from './removable-card.js';
import { decideTwins, TwinPairs } from './twin-pairs.js';

export default function TwinsDialog({
  entity: { urn, name, entityType, twins = [] },
  onClose,
}: ActionProps): ReactNode {
  const editing = useEditing(urn);
  const names = [urn, ...twins.map((twin) => twin.urn)];
  const picker = (
    <Picker
      label="Find the same data"
      entityTypes={[entityType]}
      taken={names}
      onPick={(other) => {
        editing.setAdding(false);
        void decideTwins({ decision: 'join', names: [urn, other.urn] });
      }}
      onCancel={() => editing.setAdding(false)}
    />
  );
  return (
    <Dialog title={`The same data as ${name}`} onClose={onClose}>
      <p className="muted">
        Joined names are one asset in search, lineage and impact. What each of them stores is not changed.
      </p>
      <Section title="Other names" opener={{ label: 'Join another name' }} editing={editing} form={picker}>
        {twins.length === 0 ? (
          <None />
        ) : (
          <div className="panel list">
            {twins.map((twin) => (
              <RemovableCard
                key={twin.urn}
                urn={twin.urn}
                verb="Split off"
                blocker={editing.blocker}
                onRemove={() => void decideTwins({ decision: 'split', names: [urn, twin.urn] })}
              />
            ))}
          </div>
        )}
      </Section>
      <section className="side-section">
        <h2>Spelt nearly alike</h2>
        <TwinPairs of={names} empty={<None />} />
      </section>
      <EditNotices />
    </Dialog>
  );
}
