import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { compileModel, ModelError } from '../index.js';
import { inFolder } from '../model.fixture.js';
import { readLayer, type Layer } from './layer.js';
import { assembleModel } from './load-model.js';

/** A model that stands alone, so that no time goes into the built-in one, and that uses every construct. */
const FILES: Record<string, string> = {
  'entity-registry.yml': `id: fleet
entities:
  - name: ship
    doc: A vessel.
    keyAspect: shipKey
    aspects: &shared
      - shipInfo
      - position
      - cargo
  - { name: port, keyAspect: shipKey, aspects: *shared }
events:
plugins:
  aspectPayloadValidators:
    - className: range
      enabled: true
      supportedOperations: [UPSERT, '*']
      supportedEntityAspectNames:
        - { entityName: ship, aspectName: shipInfo }
      options: { field: crew, min: 1 }
    - className: com.acme.Legacy
  mutationHooks:
    - { className: rule, file: rule.js }
`,
  'Base.pdl': `namespace fleet.base
package fleet.generated
@java.class = "fleet.Urn"
typeref Urn = string
/** Who and when. **/
record Stamp { time: long = 0, @Searchable = { "fieldType": "URN" } actor: optional Urn }
fixed Flag 2
`,
  'Ship.pdl': `namespace fleet
import fleet.base.Urn
import fleet.base.Stamp
@Aspect = { "name": "shipKey" }
record ShipKey { name: string, kind: enum Kind { @deprecated SAIL, STEAM } }
@Aspect.name = "shipInfo"
record ShipInfo includes Stamp {
  @Searchable = { "/*": { "fieldType": "TEXT" "boostScore": 2.0, } } // comment
  notes: map[string, string] = {}
  @Relationship = { "/*/string": { "name": "Calls", "entityTypes": ["port"], "via": "ports/*/string" } }
  ports: array[union[Urn, int, null]]
  @validate.\`a.B\` = {}
  crew: optional union[count: int, names: array[string]] = { "count": 1 }
  @UrnValidation = { "exist": false }
  owners: array[Urn] = []
  tender: optional ShipInfo
  flag: { namespace fleet.flags typeref Code = fleet.base.Flag }
}
@Aspect = { "name": "position", "type": "timeseries" }
record Position { timestampMillis: long } includes Stamp
`,
  'Cargo.avsc': `{ "type": "record", "name": "Cargo", "namespace": "fleet", "Aspect": { "name": "cargo" }, "fields": [
  { "name": "owner", "type": ["null", "string"], "default": null, "Urn": "Urn" },
  { "name": "holds", "type": { "type": "map", "values": { "type": "enum", "name": "Load", "symbols": ["DRY", "WET"] } } },
  { "name": "stamps", "type": { "type": "array", "items": "fleet.base.Stamp" }, "default": [] } ] }
`,
};

const WORDS = /\w+|\s+|./gs;
const SURPRISES = [
  '\0',
  '"',
  '`',
  '/*',
  '\t',
  '\n',
  '表',
  '__proto__',
  'constructor',
  '1e999',
  'null',
  '&a',
  '*a',
  '- ',
  '!!set',
  '? ',
  '['.repeat(3000),
];
const vocabulary = [...new Set(Object.values(FILES).flatMap((text) => text.match(WORDS) ?? []))];

/** Each edit deletes some tokens, or puts another token in their place, or moves a line. */
const edit = fc.record({
  at: fc.noBias(fc.nat()),
  removed: fc.constantFrom(0, 1, 1, 1, 2, 8),
  inserted: fc.oneof(fc.constant(''), fc.constantFrom(...vocabulary), fc.constantFrom(...SURPRISES)),
  lineTo: fc.option(fc.noBias(fc.nat()), { freq: 2 }),
});
const mutation = fc.record({
  file: fc.constantFrom(...Object.keys(FILES), 'Ship.pdl', 'entity-registry.yml'),
  edits: fc.array(edit, { minLength: 1, maxLength: 2 }),
});

function mutate(
  text: string,
  { at, removed, inserted, lineTo }: typeof edit extends fc.Arbitrary<infer Edit> ? Edit : never,
): string {
  const pieces = text.match(lineTo === null ? WORDS : /.*\n?/g) ?? [];
  if (lineTo === null) pieces.splice(at % pieces.length, removed, inserted);
  else pieces.splice(lineTo % pieces.length, 0, ...pieces.splice(at % pieces.length, 1));
  return pieces.join('');
}

it('gives a model or a located error for each of 2,000 mutations of valid files', () => {
  inFolder({ ...FILES, 'rule.js': '' }, (folder) => {
    // Each file is a layer of its own, so that only the mutated one is parsed again.
    const layerOf = (name: string): Layer => {
      const files = name.endsWith('.yml')
        ? { registryFile: join(folder, name), schemaFiles: [] }
        : { schemaFiles: [join(folder, name)] };
      return readLayer({ id: name, version: '1', builtIn: false, directory: folder, ...files });
    };
    const intact = Object.keys(FILES).map(layerOf);
    const outcome = (changed?: string): 'model' | 'error' => {
      try {
        const layers = intact.map((layer) => (layer.source.id === changed ? layerOf(changed) : layer));
        const model = compileModel(assembleModel(layers).definition);
        for (const aspect of model.aspects.values()) aspect.check({ tender: { ports: [null] } });
        return 'model';
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        for (const message of error.messages) expect(message).toMatch(/\.(pdl|avsc|yml):[1-9]\d*:[1-9]\d*: \S/);
        return 'error';
      }
    };
    expect(outcome()).toBe('model');

    const counts = { model: 0, error: 0 };
    for (const { file, edits } of fc.sample(mutation, { seed: 20_240_615, numRuns: 2000 })) {
      writeFileSync(join(folder, file), edits.reduce(mutate, FILES[file] ?? ''));
      counts[outcome(file)]++;
    }
    expect(counts.model).toBeGreaterThan(100);
    expect(counts.error).toBeGreaterThan(1000);
  });
});
