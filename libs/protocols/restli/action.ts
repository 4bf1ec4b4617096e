import { applyDecorators, HttpCode, Post } from '@nestjs/common';

/** Rest.li wraps whatever an action returns. */
export type ActionReply<Value> = Promise<{ value: Value }>;

/** `POST /<resource>?action=<action>`. Use it in a controller without a path prefix. */
export function RestliAction(resource: string, action: string): MethodDecorator {
  return applyDecorators(Post(`${resource}/actions/${action}`), HttpCode(200));
}

/** Gives each action a path of its own, since the router does not look at the query. */
export function withActionInPath(method: string | undefined, url: string): string {
  if (method !== 'POST') return url;
  const [, resource, query, action] = /^\/(\w+)\/?(\?(?:.*&)?action=(\w+).*)$/.exec(url) ?? [];
  return action ? `/${resource}/actions/${action}${query}` : url;
}
