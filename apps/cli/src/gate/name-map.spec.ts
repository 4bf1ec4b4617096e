import { describe, expect, it } from '@jest/globals';
import { NameMap } from './name-map.js';

const urn = (name, env = 'PROD') => `urn:li:dataset:(urn:li:dataPlatform:dbt,${name},${env})`;

describe('NameMap', () => {
  it.each([
    ['ci=marts', 'shop.ci.orders', 'shop.marts.orders'],
    ['CI_42=marts', 'shop.ci_42.orders', 'shop.marts.orders'],
    ['ci_4=marts', 'shop.ci_42.ci_4_orders', 'shop.ci_42.ci_4_orders'],
    ['ci=marts', 'shop.ci.ci', 'shop.marts.ci'],
    ['test.ci.=shop.marts.', 'test.ci.orders', 'shop.marts.orders'],
    ['ci_*=marts', 'shop.ci_42.orders', 'shop.marts.orders'],
    ['ci_*=marts', 'shop.raw.ci_builds', 'shop.raw.ci_builds'],
    ['ci_42*=marts*', 'shop.ci_42_finance.orders', 'shop.marts_finance.orders'],
    ['ci_42_*=*', 'shop.ci_42_finance.orders', 'shop.finance.orders'],
    ['a$b=$&', 'shop.a$b.orders', 'shop.$&.orders'],
  ])('with %s makes of %s %s', (rule, name, mapped) => {
    expect(new NameMap([rule]).apply(urn(name))).toBe(urn(mapped));
  });

  it('rewrites columns, patches and keys, each name once, and no other text', () => {
    const proposalIn = (schema, env) => ({
      column: `urn:li:schemaField:(${urn(`${schema}.a`, env)},ci)`,
      path: `/upstreams/${urn(`${schema}.b`, env)}`,
      key: { platform: 'urn:li:dataPlatform:dbt', name: `${schema}.c`, origin: env },
      description: 'from ci.a in DEV',
    });
    const map = new NameMap(['ci=marts', 'marts=other', 'DEV=PROD']);
    expect(JSON.parse(map.apply(JSON.stringify(proposalIn('ci', 'DEV'))))).toEqual(proposalIn('marts', 'PROD'));
    expect(map.unused()).toEqual(['marts=other']);
  });

  it.each(['ci', '=marts', 'ci=', 'a=b=c', 'a,b=c', 'a=b"', 'a*b*=c', 'a=*'])('refuses %s', (rule) => {
    expect(() => new NameMap([rule])).toThrow(/^--map /);
  });
});
