import { Search } from 'lucide-react';
import { Fragment, useEffect, useRef, useState, type ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import type { EntitySummary } from '#core/api';
import { pages, useAddress } from '../address.js';
import { useSuggestions } from '../api/search.js';
import { useRegistry } from '../registry/entity-registry.js';
import { Combobox } from '../ui/combobox.js';
import { EntityIcon, EntityName } from '../ui/links.js';
import { guessName, withoutHash } from '../ui/names.js';
import { EnvironmentBadge } from '../ui/preview.js';

export function SearchBox(): ReactNode {
  const navigate = useNavigate();
  const input = useRef<HTMLInputElement>(null);
  const address = useAddress();
  const searched = address.get('q') ?? '';
  const { key: place, pathname } = useLocation();
  const [draft, setDraft] = useState<{ place: string; text: string }>();
  // What was typed and not searched for stays behind on the page where it was typed.
  const typed = draft?.place === place ? draft.text : undefined;
  const suggestions = useSuggestions(typed ?? '').data;

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
      if (!(event.key === '/' && !isTyping) && !(event.key === 'k' && (event.ctrlKey || event.metaKey))) return;
      event.preventDefault();
      input.current?.select();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  function leave(): void {
    setDraft(undefined);
    input.current?.blur();
  }

  function go(page: string): void {
    leave();
    void navigate(page);
  }

  function search(q: string): void {
    // On the search page the filters and the order stay.
    go(pathname === pages.search() ? address.linkWith({ q }) : pages.search({ q }));
  }

  const options = (typed?.trim() ? (suggestions ?? []) : []).map((entity) => ({
    key: entity.urn,
    content: <Suggestion entity={entity} />,
    pick: () => go(entity.column ? pages.column(entity.urn, entity.column) : pages.entity(entity.urn)),
  }));
  return (
    <div className="search-box" role="search">
      <Search size={16} />
      <Combobox
        ref={input}
        label="Search the catalog"
        placeholder="Search tables, columns, dashboards, people…"
        text={typed ?? searched}
        onText={(text) => setDraft({ place, text })}
        options={options}
        onSubmit={() => search(typed ?? searched)}
        onEscape={leave}
      />
      <kbd>/</kbd>
    </div>
  );
}

function Suggestion({ entity }: { entity: EntitySummary }): ReactNode {
  const { urn, entityType, name, column, platform, platforms = platform ? [platform] : [] } = entity;
  const { label } = useRegistry().get(entityType);
  const qualified = entityType === 'dataset' ? guessName(urn) : name;
  return (
    <>
      <EntityIcon entityType={column ? 'schemaField' : entityType} platform={platform} size={13} />
      <span className="ellipsis strong">{column ?? withoutHash(name)}</span>
      <span className="muted small ellipsis grow">{column ? `in ${qualified}` : qualified !== name && qualified}</span>
      <EnvironmentBadge environment={entity.environment} />
      <span className="muted small nowrap">
        {platforms.length === 0 && label}
        {platforms.map((each, at) => (
          <Fragment key={each}>
            {at > 0 && ' + '}
            <EntityName urn={each} />
          </Fragment>
        ))}
      </span>
    </>
  );
}
