# Tiller with a durable Redis. Settings go in .env and config/tiller.yml: see docs/install.md.
name: tiller

x-tiller: &tiller
  build:
    context: .
    args:
      TOOLCHAINS: ${TOOLCHAINS:-}
  env_file:
    - path: .env
      required: false
  environment:
    REDIS_URL: ${REDIS_URL:-redis://redis:6379}
    PORT: ${PORT:-3000}
    TILLER_DATA_DIR: /data
    TILLER_HOST: 0.0.0.0
  ports:
    - 127.0.0.1:${PORT:-3000}:${PORT:-3000}
  volumes:
    - data:/data
    - ./config:/config:ro
  cap_drop: [ALL]
  depends_on:
    redis:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 15s

services:
  tiller:
    <<: *tiller
    # The empty name matches when no profile is chosen, so the two never run together.
    profiles: [""]
    security_opt:
      - no-new-privileges:true

  # Chosen by COMPOSE_PROFILES=sandbox in .env. Docker's defaults forbid the namespaces and the
  # fresh /proc that the native sandbox is made of.
  tiller-sandbox:
    <<: *tiller
    profiles: [sandbox]
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

  redis:
    image: redis:8
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      # While it loads its data, Redis answers with an error and redis-cli still exits with 0.
      test: redis-cli ping | grep -q PONG
      interval: 5s
      start_period: 5m
    restart: unless-stopped

volumes:
  data:
  redis:
