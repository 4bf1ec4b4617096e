import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import ts from 'typescript';
import { compileModel, loadModel } from '#model/registry';
import { modelReference, modelTypes } from './index.js';

const folder = mkdtempSync(join(tmpdir(), 'cadastre-docs-'));
afterAll(() => rmSync(folder, { recursive: true }));

writeFileSync(
  join(folder, 'entity-registry.yml'),
  'entities: [{name: report, doc: "A <b>|</b> report", keyAspect: reportKey, aspects: [reportInfo]}]',
);
writeFileSync(
  join(folder, 'Report.pdl'),
  `namespace acme
  import com.linkedin.common.Urn
  @Aspect.name = "reportKey" record ReportKey { team: string, id: string }
  /** Ends a comment: *&#47; */
  @Aspect.name = "reportInfo" record ReportInfo {
    /** Two
     * lines */
    @Searchable = {"fieldName": "reportTitle", "addToFilters": true} title: string
    @Relationship = {"/*": {"name": "Feeds\\"", "entityTypes": ["tag"], "isLineage": true, "isUpstream": false}} feeds: array[Urn] = []
    @deprecated = "Use title" status: optional enum Status { DRAFT }
    parts: optional array[union[ReportInfo, long]]
  }`,
);
const model = compileModel(loadModel([folder]).definition);

describe('the reference', () => {
  const page = modelReference(model, ['report']);
  const entity = (name: string) => page.split(`<a id="entity-${name}">`)[1]?.split('<a id=')[0];

  it("leads with the given entity types, and keeps a model's text as text", () => {
    expect(page).toContain('| --- |\n| [report](#entity-report) | 2 | A \\<b\\>\\|\\</b\\> report |');
  });

  it('lists fields, searchable fields and the form of the URN', () => {
    expect(page).toContain('| `title` | string | yes | Two lines |');
    expect(page).toContain('| `status` | [Status](#type-acme.Status) | no | **Deprecated:** Use title |');
    expect(entity('report')).toContain('| `reportTitle` | TEXT | `reportInfo/title` | text search, facet |');
    expect(entity('report')).toContain('`urn:li:report:(<team>,<id>)`');
  });

  it('shows a relationship and its lineage from both ends, and in a graph', () => {
    expect(entity('report')).toContain('| Feeds" | [tag](#entity-tag) | `reportInfo/feeds/*` |');
    expect(entity('report')).toContain('| downstream | [tag](#entity-tag) |');
    expect(entity('tag')).toContain('| Feeds" | [report](#entity-report) | `reportInfo/feeds/*` |');
    expect(entity('tag')).toContain('| upstream | [report](#entity-report) |');
    expect(entity('report')).toContain(
      '```mermaid\ngraph LR\n  n0["report"]\n  n1["tag"]\n  n0 -->|"Feeds#34;"| n1\n```',
    );
  });

  it('has a target for every link', () => {
    const anchors = new Set(Array.from(page.matchAll(/<a id="(.*?)">/g), ([, id]) => id));
    const links = Array.from(page.matchAll(/\]\(#(.*?)\)/g), ([, id]) => id);
    expect(links.length).toBeGreaterThan(1000);
    expect(links.filter((id) => !anchors.has(id))).toEqual([]);
  });
});

it('writes types that compile, take good values and refuse bad ones', () => {
  const file = join(folder, 'model.ts');
  const uses = `
    export const good: Aspects['reportInfo'] = { title: 't', status: 'DRAFT', parts: [{ long: 1n }, { 'acme.ReportInfo': { title: '' } }] };
    export const builtIn: Aspects['status'] = { removed: true };
    export const name: EntityAspects['report'] = 'reportKey';
    export const bad: Aspects['reportInfo'] = { title: 't', status: 'FINAL' };`;
  writeFileSync(file, modelTypes(model) + uses);
  const program = ts.createProgram([file], {
    strict: true,
    noEmit: true,
    types: [],
    lib: ['lib.es5.d.ts'],
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
  });
  const errors = ts
    .getPreEmitDiagnostics(program)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
  expect(errors).toEqual([expect.stringContaining('"FINAL"')]);
});
