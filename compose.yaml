# Two replicas on one PostgreSQL, at 127.0.0.1:8081 and 127.0.0.1:8082. Put CHAINYARD_API_KEY, POSTGRES_PASSWORD and
# your provider's settings in .env, and run `docker compose up --build`.
name: chainyard

x-replica: &replica
  build: .
  init: true
  restart: unless-stopped
  # Longer than the 25 seconds that a replica takes at most to drain.
  stop_grace_period: 35s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DATABASE_URL: postgres://chainyard@postgres:5432/chainyard
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    CHAINYARD_API_KEY: ${CHAINYARD_API_KEY:?choose the key that callers will send}
    OPENAI_BASE_URL:
    OPENAI_API_KEY:
    CHAINYARD_MODEL:
    CHAINYARD_EMBEDDING_MODEL:
    CHAINYARD_ALLOW_HOSTS:
    LOG_LEVEL:
    OTEL_EXPORTER_OTLP_ENDPOINT:
    OTEL_EXPORTER_OTLP_HEADERS:

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: chainyard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that sets up a new database answers on the socket file too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, chainyard]
      interval: 2s
      retries: 30

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:8081:8081"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8081"]

volumes:
  postgres:
