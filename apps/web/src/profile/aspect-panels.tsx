import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isJsonObject, stringifyJson, type JsonObject } from '#base/json';
import { useModel, type AspectSchema, type ModelSchema } from '../api/model.js';
import { usePoints } from '../api/timeseries.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { SHARED_ASPECTS } from '../registry/shared-mapping.js';
import { firstLine } from '../ui/first-line.js';
import { words } from '../ui/names.js';
import { Loaded } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { isBlank, SchemaValue } from './schema-value.js';

/** Values with more than this many characters start folded. */
const LARGE_VALUE = 5000;

/** The heading has these, or they only place the entity in a tree. */
const PLACEMENT = ['dataPlatformInstance', 'browsePaths'];
const HEADING_FIELDS = new Set(['name', 'displayName', 'title', 'description', 'externalUrl', 'customProperties']);

/** What the heading, the side panel and the Properties tab do not show already. */
export function Overview({ entity }: EntityProps): ReactNode {
  const elsewhere: unknown[] = [entity.name, entity.description, entity.externalUrl, entity.properties];
  const unshown = (value: JsonObject = {}): JsonObject =>
    Object.fromEntries(
      Object.entries(value).filter(
        ([name, each]) => !isBlank(each) && !(HEADING_FIELDS.has(name) && elsewhere.includes(each)),
      ),
    );
  return (
    <Loaded query={useModel()}>
      {(model) => {
        const [key, ...rest] = model.aspectsOf(entity.entityType);
        const isMain = ({ name }: AspectSchema): number => Number(name === entity.descriptionField?.aspectName);
        const own = rest
          .filter(({ name }) => ![...SHARED_ASPECTS, ...PLACEMENT].includes(name))
          .sort((a, b) => isMain(b) - isMain(a));
        // A key of one part is the end of the URN.
        const aspects = [...own, ...(key && key.record.fields.length > 1 ? [key] : [])]
          .map((schema) => ({ schema, value: unshown(entity.aspects.get(schema.name)) }))
          .filter(({ value }) => !isBlank(value));
        return <Aspects model={model} aspects={aspects} isOpen={() => true} />;
      }}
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
        const aspects = all
          .toSorted((a, b) => Number(isCustom(b)) - Number(isCustom(a)) || a.name.localeCompare(b.name))
          .flatMap((schema) => {
            const value = entity.aspects.get(schema.name);
            return value ? [{ schema, value }] : [];
          });
        const customSeries = all.filter((schema) => schema.timeseries && isCustom(schema));
        return (
          <>
            <Aspects model={model} aspects={aspects} isOpen={isCustom} />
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

interface AspectsProps {
  readonly model: ModelSchema;
  readonly aspects: readonly { schema: AspectSchema; value: JsonObject }[];
  readonly isOpen: (schema: AspectSchema) => boolean;
}

function Aspects({ model, aspects, isOpen }: AspectsProps): ReactNode {
  return (
    <div className="stack tight">
      {aspects.map(({ schema, value }) => (
        <Fold
          key={schema.name}
          schema={schema}
          startsOpen={isOpen(schema) && stringifyJson(value).length < LARGE_VALUE}
        >
          <SchemaValue model={model} type={{ kind: 'reference', name: schema.record.name }} value={value} />
        </Fold>
      ))}
    </div>
  );
}

/** The latest points, each under its time. Nearly all are of a whole table, so only a real partition is named. */
function Series({ urn, model, schema }: { urn: string; model: ModelSchema; schema: AspectSchema }): ReactNode {
  const type = { kind: 'reference', name: schema.record.name } as const;
  const draw = ({ timestampMillis, partitionSpec, ...fields }: JsonObject, at: number): ReactNode => (
    <article key={at} className="point">
      <h3>{formatTime(Number(timestampMillis))}</h3>
      <SchemaValue
        model={model}
        type={type}
        value={
          isJsonObject(partitionSpec) && partitionSpec.type !== 'FULL_TABLE' ? { partitionSpec, ...fields } : fields
        }
      />
    </article>
  );
  return (
    <Fold schema={schema} startsOpen>
      <Loaded query={usePoints<JsonObject>(urn, schema.name, 20)}>
        {(points) =>
          points.length > 0 ? points.toReversed().map(draw) : <p className="padded muted">No points yet.</p>
        }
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
