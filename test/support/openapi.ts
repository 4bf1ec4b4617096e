import { expect } from '@jest/globals';
import { Ajv } from 'ajv';

/** Gives a `request` that fails unless the document has the operation, and both bodies fit its schemas. */
export async function documentedRequests(server) {
  const document = (await server.get('/openapi/v3/api-docs')).body;
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false }).addSchema(document, 'api');
  const templates = Object.keys(document.paths).map((template) => ({
    template,
    pattern: new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}/?$`, 'i'),
  }));

  function expectToFit(value, ...steps) {
    const pointer = steps.map((step) => encodeURIComponent(String(step).replaceAll('/', '~1'))).join('/');
    const validate = ajv.getSchema(`api#/${pointer}/schema`);
    if (!validate) throw new Error(`the document has no schema at ${steps.join(' ')}`);
    expect(validate(value) ? [] : [steps.join(' '), validate.errors, value]).toEqual([]);
  }

  return async function request(method, url, body = undefined) {
    const [path] = url.split('?');
    const verb = method.toLowerCase();
    const { template } = templates.find((each) => each.pattern.test(path) && document.paths[each.template][verb]) ?? {};
    if (!template) throw new Error(`the document lacks ${method} ${path}`);
    const reply = await server.request(method, url, body);
    const { responses } = document.paths[template][verb];
    const response = responses[reply.status]
      ? ['paths', template, verb, 'responses', reply.status]
      : responses.default.$ref.split('/').slice(1);
    if (reply.status < 300) {
      expect(Object.keys(responses)).toContain(String(reply.status));
      if (body !== undefined) expectToFit(body, 'paths', template, verb, 'requestBody', 'content', 'application/json');
      if (responses[reply.status].content) expect(reply.text).not.toBe('');
    }
    if (reply.body !== undefined)
      expectToFit(reply.body, ...response, 'content', reply.headers.get('content-type').split(';')[0]);
    return reply;
  };
}
