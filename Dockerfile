ARG NODE_VERSION=22

FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /app
# Dependencies first, so that a change to the sources does not install them again.
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:${NODE_VERSION}-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/models models
COPY --from=build /app/examples examples
# A new volume takes its owner from the folder that it is mounted on.
RUN install -d -o node -g node /data /auth \
  && chmod +x dist/apps/cli/src/main.js \
  && ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/cadastre

# The user node, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
ENV NODE_ENV=production CADASTRE_HOST=0.0.0.0 CADASTRE_DATA=/data
EXPOSE 8080
# Alive, not ready: a restart would not help a server that waits for its database or is catching up.
# No certificate need name 127.0.0.1, and nothing secret is sent, so the certificate is not checked.
HEALTHCHECK --interval=5s --timeout=8s --start-period=60s \
  CMD ["node", "-e", "require(process.env.CADASTRE_TLS_CERT ? 'https' : 'http').get({ host: '127.0.0.1', port: process.env.CADASTRE_PORT || 8080, path: '/health', rejectUnauthorized: false }, (reply) => process.exit(reply.statusCode === 200 ? 0 : 1))"]
ENTRYPOINT ["cadastre"]
CMD ["serve"]
