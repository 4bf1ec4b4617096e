import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const server = process.env.CADASTRE_SERVER ?? 'http://127.0.0.1:8080';

export default defineConfig(({ command }) => ({
  base: command === 'build' ? '/ui/' : '/',
  resolve: { alias: [{ find: /^#((?:base|model|core)\/.+)$/, replacement: fromRoot('libs/$1/index.ts') }] },
  build: {
    outDir: fromRoot('dist/web'),
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // React's server directives in libraries mean nothing to an app that runs only in the browser.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
  // The Host header is passed on as it is: the server refuses a request whose Origin differs from it.
  server: { proxy: { '^/(api|druid)/': { target: server, changeOrigin: false } } },
}));
