export { loadPlugins } from './load-plugins.js';
