export { BUILT_IN_PLUGINS, type BuiltIn } from './built-ins.js';
