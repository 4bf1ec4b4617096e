import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { stringifyJson, type JsonObject } from '#json';
import { useModel, type AspectSchema, type ModelSchema } from '../api/model.js';
import { usePoints } from '../api/timeseries.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { SHARED_ASPECTS } from '../registry/shared-mapping.js';
import { words } from '../ui/names.js';
import { firstLine } from '../ui/preview.js';
import { Loaded } from '../ui/states.js';
import { SchemaValue } from './schema-value.js';

/** Values with more than this many characters start folded. */
const LARGE_VALUE = 5000;

/** What the heading and the side panel do not show already. The key comes last, since the URN repeats it. */
export function Overview({ entity }: EntityProps): ReactNode {
  const shown = (model: ModelSchema): AspectSchema[] => {
    const [key, ...rest] = model.aspectsOf(entity.entityType);
    return [...rest.filter(({ name }) => !SHARED_ASPECTS.includes(name)), ...(key ? [key] : [])];
  };
  return (
    <Loaded query={useModel()}>
      {(model) => <Aspects entity={entity} model={model} schemas={shown(model)} isOpen={() => true} />}
    </Loaded>
  );
}

/** Every aspect, so that none is out of sight. Those that a custom model adds come first, unfolded. */
export function AllAspects({ entity }: EntityProps): ReactNode {
  const isCustom = ({ record }: AspectSchema): boolean => !/^(com\.linkedin|io\.cadastre\.druid)\./.test(record.name);
  return (
    <Loaded query={useModel()}>
      {(model) => {
        const all = model.aspectsOf(entity.entityType);
        const schemas = all.toSorted((a, b) => Number(isCustom(b)) - Number(isCustom(a)));
        const customSeries = all.filter((schema) => schema.timeseries && isCustom(schema));
        return (
          <>
            <Aspects entity={entity} model={model} schemas={schemas} isOpen={isCustom} />
            {customSeries.map((schema) => (
              <Series key={schema.name} urn={entity.urn} model={model} schema={schema} />
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

export function Points({ entity }: EntityProps): ReactNode {
  return (
    <Loaded query={useModel()}>
      {(model) =>
        model
          .aspectsOf(entity.entityType)
          .filter(({ timeseries }) => timeseries)
          .map((schema) => <Series key={schema.name} urn={entity.urn} model={model} schema={schema} />)
      }
    </Loaded>
  );
}

interface AspectsProps extends EntityProps {
  readonly model: ModelSchema;
  readonly schemas: readonly AspectSchema[];
  readonly isOpen: (schema: AspectSchema) => boolean;
}

function Aspects({ entity, model, schemas, isOpen }: AspectsProps): ReactNode {
  return (
    <div className="stack tight">
      {schemas.map((schema) => {
        const value = entity.aspects.get(schema.name);
        return (
          value && (
            <Fold
              key={schema.name}
              schema={schema}
              startsOpen={isOpen(schema) && stringifyJson(value).length < LARGE_VALUE}
            >
              <SchemaValue model={model} type={{ kind: 'reference', name: schema.record.name }} value={value} />
            </Fold>
          )
        );
      })}
    </div>
  );
}

function Series({ urn, model, schema }: { urn: string; model: ModelSchema; schema: AspectSchema }): ReactNode {
  const items = { kind: 'reference', name: schema.record.name } as const;
  return (
    <Fold schema={schema} startsOpen>
      <Loaded query={usePoints<JsonObject>(urn, schema.name, 20)}>
        {(points) => (
          <div className="padded">
            <SchemaValue model={model} type={{ kind: 'array', items }} value={points.toReversed()} />
          </div>
        )}
      </Loaded>
    </Fold>
  );
}

/** Draws its content only while open: an aspect may hold megabytes. */
function Fold({
  schema,
  startsOpen,
  children,
}: {
  schema: AspectSchema;
  startsOpen: boolean;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <section className="panel">
      <button className="fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight size={14} />
        <span className="strong nowrap">{words(schema.name)}</span>
        <span className="muted small ellipsis">{firstLine(schema.record.doc ?? '')}</span>
      </button>
      {open && children}
    </section>
  );
}
