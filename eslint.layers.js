import { relative, resolve, sep } from 'node:path';

/** The libs, layer by layer. A lib imports from its own layer and from those above it, and an app from all. */
const LAYERS = {
  base: { frameworks: [] },
  model: { frameworks: [] },
  core: { frameworks: [] },
  storage: { frameworks: ['typeorm'] },
  server: { frameworks: ['@nestjs', 'fastify', '@fastify', 'kafkajs'], skips: ['storage'] },
  protocols: { frameworks: ['@nestjs', 'fastify', '@fastify'], skips: ['storage'], shares: ['datahub-wire'] },
};

const APP_FRAMEWORKS = ['@nestjs', 'fastify', '@fastify'];
const FRAMEWORKS = [...new Set(Object.values(LAYERS).flatMap(({ frameworks }) => frameworks))];
const NAMES = Object.keys(LAYERS);

const anyOf = (names) => `(${names.join('|')})`;
const otherFrameworks = (allowed) => ({
  regex: `^${anyOf(FRAMEWORKS.filter((name) => !allowed.includes(name)))}(/|$)`,
  message: 'This framework belongs to another layer: see eslint.layers.js.',
});

/** Permission is checked behind the ports, so a protocol has no use for these. */
const BEHIND_PORTS = [
  { regex: '^#core/access$', importNamePattern: '^require', message: 'Permission is checked behind the ports.' },
  {
    regex: '^#core/catalog$',
    importNames: ['AspectSource'],
    message: 'Read through Catalog, which checks permission.',
  },
];

function patternsOf(layer) {
  const { frameworks, skips = [], shares } = LAYERS[layer];
  const below = [...NAMES.slice(NAMES.indexOf(layer) + 1), 'coordinator', 'broker'];
  return [
    { regex: `^#${anyOf(below)}(/|$)`, message: `The layer ${layer} imports only from the layers above it.` },
    ...skips.map((skipped) => ({
      regex: `^#${skipped}/`,
      message: `The layer ${layer} reaches ${skipped} through a port.`,
    })),
    ...(shares ? [{ regex: `^#${layer}/(?!${anyOf(shares)}(/|$))`, message: `Protocols share only ${shares}.` }] : []),
    ...(layer === 'protocols' ? BEHIND_PORTS : []),
    otherFrameworks(frameworks),
  ];
}

/** A relative path that left its own lib or app would get past every pattern. */
const ownFilesOnly = {
  meta: { messages: { leaves: 'Import another lib by its #layer/name.' } },
  create(context) {
    const rootOf = (path) =>
      /^(libs\/[^/]+\/[^/]+|apps\/[^/]+)\//.exec(relative(import.meta.dirname, path).replaceAll(sep, '/'))?.[1];
    const check = ({ source }) => {
      const path = String(source?.value);
      if (path.startsWith('.') && rootOf(resolve(context.filename, '..', path)) !== rootOf(context.filename))
        context.report({ node: source, messageId: 'leaves' });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

const restrict = (files, patterns) => ({ files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } });
const noOtherApp = (app) => ({ regex: `^#${app}$`, message: 'The two server apps never import each other.' });

export default [
  {
    files: ['libs/**', 'apps/**'],
    plugins: { layers: { rules: { 'own-files-only': ownFilesOnly } } },
    rules: { 'layers/own-files-only': 'error' },
  },
  ...NAMES.map((layer) => restrict(`libs/${layer}/**`, patternsOf(layer))),
  restrict('apps/coordinator/**', [noOtherApp('broker'), otherFrameworks(APP_FRAMEWORKS)]),
  restrict('apps/broker/**', [noOtherApp('coordinator'), otherFrameworks(APP_FRAMEWORKS)]),
  {
    files: ['libs/protocols/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'CallExpression[callee.property.name=/^can(Run)?$/]', message: BEHIND_PORTS[0].message },
      ],
    },
  },
];
