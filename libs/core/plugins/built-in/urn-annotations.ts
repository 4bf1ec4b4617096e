import { quote } from '#base/errors';
import type { Model, UrnRule } from '#model/registry';
import {
  parseUrn,
  partsOf,
  type CommitContext,
  type Context,
  type JsonObject,
  type Problem,
  type Target,
  type Validator,
} from '#core/plugin-sdk';

type UrnCheck = (urn: string, rule: UrnRule) => string | undefined;

/** Enforces `@UrnValidation`: syntax and entity type on request, existence in the commit. */
export const urnAnnotations: Validator = {
  onRequest: (request, context) => problemsIn(request, context, formProblem),

  /** A reference that is already stored passes, so that losing its target does not freeze the aspect. */
  preCommit(write, context) {
    const stored = new Map<UrnRule, Set<unknown>>();
    const isStored = (urn: string, rule: UrnRule): boolean => {
      const urns = stored.get(rule) ?? new Set(write.previous && rule.valuesIn(write.previous));
      stored.set(rule, urns);
      return urns.has(urn);
    };
    return problemsIn(
      write,
      context,
      (urn, rule) =>
        formProblem(urn, rule) ??
        (rule.exist && !isKnown(urn, context) && !isStored(urn, rule)
          ? `${quote(urn)} does not exist; create it first`
          : undefined),
    );
  },
};

function problemsIn(
  { aspectName, value }: Target & { value?: JsonObject },
  { model }: Context,
  check: UrnCheck,
): Problem[] {
  if (!value) return [];
  return (model.aspects.get(aspectName)?.urnRules ?? []).flatMap((rule) =>
    rule.valuesIn(value).flatMap((urn) => {
      const message = typeof urn === 'string' ? check(urn, rule) : undefined;
      return message ? [{ path: rule.path.join('.').replaceAll('.*', '[]'), message }] : [];
    }),
  );
}

function formProblem(urn: string, { entityTypes, strict }: UrnRule): string | undefined {
  const parsed = parseUrn(urn);
  if (!parsed.ok) return parsed.error;
  const { entityType, parts } = parsed.value;
  if (entityTypes.length > 0 && !entityTypes.includes(entityType))
    return `${quote(urn)} must be a URN of type ${entityTypes.join(' or ')}`;
  if (!strict) return undefined;
  if (urn !== urn.trim() || urn.includes('␟')) return `${quote(urn)} has outer white space or the character ␟`;
  const unescaped = parts.find((part) => /[(),]/.test(part) && !/^urn:li:|%28|%29/.test(part));
  return unescaped && `${quote(unescaped)} in ${quote(urn)} must write ( ) and , as %28 %29 and %2C`;
}

function isKnown(urn: string, { exists, model }: CommitContext): boolean {
  return namesEntityType(urn, model) || exists(urn);
}

/** Seeds cover only the entity types of the first model. Those of later ones exist by being in the model. */
function namesEntityType(urn: string, model: Model): boolean {
  const [id = ''] = urn.startsWith('urn:li:entityType:datahub.') ? partsOf(urn) : [];
  return model.entities.has(id.slice('datahub.'.length));
}
