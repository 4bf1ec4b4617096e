/** The browser may load nothing from any other host. */
export const PAGE_POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

export const PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Cadastre API</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="/openapi/assets/swagger-ui.css" />
  </head>
  <body style="font-family: sans-serif">
    <form id="sign-in" hidden>
      <label>This server needs a token <input name="token" type="password" required autocomplete="off" /></label>
      <button>Show the API</button>
    </form>
    <p id="status" role="status"></p>
    <main id="api"></main>
    <script src="/openapi/assets/swagger-ui-bundle.js"></script>
    <script type="module" src="/openapi/assets/page.js"></script>
  </body>
</html>
`;

export const PAGE_SCRIPT = `const form = document.getElementById('sign-in');
const status = document.getElementById('status');

async function show(token) {
  const reply = await fetch('/openapi/v3/api-docs', { headers: token ? { authorization: 'Bearer ' + token } : {} });
  const body = await reply.json();
  form.hidden = reply.status !== 401;
  status.textContent = reply.ok || (reply.status === 401 && !token) ? '' : body.message;
  if (!reply.ok) return;
  const ui = SwaggerUIBundle({
    spec: body,
    dom_id: '#api',
    docExpansion: 'none',
    defaultModelsExpandDepth: -1,
    filter: true,
    validatorUrl: null,
    onComplete: () => token && ui.preauthorizeApiKey('bearer', token),
  });
}

const report = (error) => (status.textContent = error.message);
form.addEventListener('submit', (event) => {
  event.preventDefault();
  show(form.elements.token.value).catch(report);
});
show().catch(report);
`;
