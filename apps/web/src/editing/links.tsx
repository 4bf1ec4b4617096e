import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { EntityProps } from '../registry/entity-registry.js';
import { placesOf } from '../sources/places.js';
import { StatedBy } from '../sources/stated-by.js';
import { IconButton } from '../ui/controls.js';
import { OutsideLink } from '../ui/links.js';
import { safeUrl } from '../ui/safe-url.js';
import { EditForm } from './edit-form.js';
import type { Edit } from './patches.js';
import { None, Section, useEditing } from './section.js';
import { stampNow } from './stamp.js';
import { patchAt } from './statement-edits.js';

const ASPECT = 'institutionalMemory';

export function Links({ entity }: EntityProps): ReactNode {
  const { links } = entity;
  const editing = useEditing(entity.urn);
  const form = <LinkForm entity={entity} onDone={() => editing.setAdding(false)} />;
  return (
    <Section title="Links" opener={{ label: 'Add link' }} editing={editing} form={form}>
      {links.map(({ url, description, from }) => (
        <div className="row" key={`${url} ${description}`}>
          <span className="grow">
            <OutsideLink href={url}>{description || url}</OutsideLink>
          </span>
          <IconButton
            icon={X}
            label={`Remove ${description || url}`}
            blocker={editing.blocker}
            onClick={() =>
              editing.send(
                `remove the link “${description || url}” from ${entity.name}`,
                from.map((place) => ({
                  ...patchAt(place, 'remove', ['elements', url, description]),
                  arrayPrimaryKeys: { elements: ['url', 'description'] },
                })),
              )
            }
          />
        </div>
      ))}
      {links.length === 0 && <None />}
      <StatedBy
        entity={entity}
        items={links.map(({ url, description, from }) => ({
          name: description || url,
          from,
          pathIn: () => ['elements', url],
        }))}
        removals={{ places: placesOf(entity, ASPECT), listIn: () => ['elements'], editing }}
      />
    </Section>
  );
}

/** An address that the asset has already gets the new label. */
function LinkForm({ entity, onDone }: EntityProps & { onDone: () => void }): ReactNode {
  const [address, setAddress] = useState('');
  const [label, setLabel] = useState('');
  const [url, description] = [address.trim(), label.trim()];
  function edits(): Edit[] {
    if (!safeUrl(url)) throw new Error('The address must start with https://, http:// or mailto:.');
    const places = entity.links.find((link) => link.url === url)?.from ?? [{ urn: entity.urn, aspect: ASPECT }];
    return places.map((place) =>
      patchAt(place, 'add', ['elements', url], { url, description, createStamp: stampNow() }),
    );
  }
  return (
    <EditForm
      summary={`add the link “${description || url}” to ${entity.name}`}
      edits={edits}
      verb="Save link"
      onSaved={onDone}
    >
      <input
        aria-label="Address"
        placeholder="https://"
        required
        autoFocus
        value={address}
        onChange={({ target }) => setAddress(target.value)}
      />
      <input aria-label="Label" placeholder="Label" value={label} onChange={({ target }) => setLabel(target.value)} />
    </EditForm>
  );
}
