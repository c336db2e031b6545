# Needs LIPWEB_HOST and POSTGRES_PASSWORD in docker/.env: see docs/deployment.md.

x-lipweb: &lipweb
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    DATABASE_URL: postgres://lipweb:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in docker/.env}@postgres/lipweb
    REDIS_URL: redis://redis:6379/0
    LIPWEB_HOSTS: ${LIPWEB_HOST:?Set LIPWEB_HOST in docker/.env}
    LIPWEB_PROXY: "1"
    LIPWEB_MAX_LEARNERS: ${LIPWEB_MAX_LEARNERS:-}
  volumes:
    - data:/data
    - backups:/backups
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  web:
    <<: *lipweb
    command: [lipweb, serve, --bind, 0.0.0.0, --port, "8000", --workers, "0"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *lipweb
    command: [lipweb, worker]
    depends_on:
      web: {condition: service_healthy} # which has migrated the database
    healthcheck:
      test: [CMD, lipweb, health]
      interval: 60s
      start_period: 60s

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: lipweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # By default a failed statement is logged with its values.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, lipweb]
      interval: 5s

  redis:
    image: redis:7.0-bookworm
    command: [redis-server, --save, ""] # it holds nothing that lipweb cannot send again
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  caddy:
    image: caddy:2
    environment:
      LIPWEB_HOST: ${LIPWEB_HOST}
      LIPWEB_TLS: ${LIPWEB_TLS:-}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    depends_on: [web]
    restart: unless-stopped

volumes:
  data:
  backups:
  postgres:
  caddy:
