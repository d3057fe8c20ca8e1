FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY cli cli
COPY console console
COPY routes routes
COPY schemas schemas
COPY scripts scripts
COPY src src
RUN npm run build && rm dist/.tsbuildinfo

FROM node:24-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# Optional dependencies stay: they are the prebuilt binaries of SQLite and its vector search.
RUN npm ci --omit=dev --ignore-scripts

FROM node:24-slim
# Any host but loopback needs a key, so the container must be given CHAINYARD_API_KEY.
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8081 CHAINYARD_DATA=/data
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY console/static console/static
COPY examples examples
RUN install -d -o node -g node -m 700 /data
# The user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8081
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]
