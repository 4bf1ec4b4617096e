export { hiddenRemains, keepHidden, ReplacesHidden } from './keep-hidden.js';
export { HIDE_NOTHING, showing, type Hide } from './showing.js';
export { referencesIn, withoutHidden, type Sight } from './without-hidden.js';
