# The whole system on one machine. docs/deploying.md says how to start it.
x-iicon: &iicon
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://iicon:${DATABASE_PASSWORD:?set it in .env}@postgres/iicon
    REDIS_URL: redis://redis:6379/0
    RETHINKDB_URL: rethinkdb://admin:${DATABASE_PASSWORD}@rethinkdb/iicon
    IICON_SECRET_KEY: ${IICON_SECRET_KEY:?set it in .env}
    IICON_URL: ${IICON_URL:-}
    IICON_FETCH_ALLOW: ${IICON_FETCH_ALLOW:-}
    IICON_TIME_ZONE: ${IICON_TIME_ZONE:-UTC}
  volumes:
    - data:/data
    - backups:/backups
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  iicon:
    <<: *iicon
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *iicon
    command: [worker, --queue, scoring, --queue, crawling]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: iicon
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the server that first sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, iicon]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # The queue is only a hint, so it need not survive a restart.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  rethinkdb:
    image: rethinkdb:2.4
    restart: unless-stopped
    command: [rethinkdb, --bind-driver, all, --no-http-admin, --no-update-check, --initial-password, "${DATABASE_PASSWORD}"]
    volumes:
      - rethinkdb:/data

volumes:
  backups:
  data:
  postgres:
  rethinkdb:
