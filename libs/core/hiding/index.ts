export { hiddenRemains, keepHidden, ReplacesHidden } from './keep-hidden.js';
export { referencesIn, withoutHidden, type Sight } from './without-hidden.js';
