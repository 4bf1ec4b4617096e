export { actorOf, Authenticator, FileAuthenticator, NO_AUTH } from './authenticator.js';
export { profileIn, withoutUnverifiedEmail } from './claims.js';
export { readCredential } from './credential.js';
export { createToken, initAuthFolder, revokeTokens } from './edit-auth-file.js';
export { newSecret, type Lookup } from './issued.js';
export { isTrustedUrl, type SignOnSettings } from './oidc-settings.js';
export type { OidcIssuer } from './oidc.js';
export { RelyingParty } from './relying-party.js';
export { hashOf } from './token.js';
