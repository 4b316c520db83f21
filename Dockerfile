FROM node:24-bookworm-slim AS build
WORKDIR /opt/tiller
COPY package.json package-lock.json ./
# The prepare script builds, which needs the sources. No dependency needs an install script.
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
# Debian packages that your repositories' commands need, such as "python3 make g++".
ARG TOOLCHAINS=""
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bubblewrap ca-certificates git openssh-client ripgrep socat tini $TOOLCHAINS \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/tiller
COPY --from=build /opt/tiller/node_modules node_modules
COPY --from=build /opt/tiller/dist dist
COPY package.json manifest.yml ./
COPY prompts prompts
COPY examples examples
COPY evals evals
# COPY keeps the checkout's modes, which may let only its owner read.
RUN chmod -R a+rX package.json manifest.yml prompts examples evals \
  && ln -s /opt/tiller/dist/cli/main.js /usr/local/bin/tiller \
  && install -d -o node -g node /data

ENV TILLER_DATA_DIR=/data TILLER_HOST=0.0.0.0 PORT=3000
# The user "node", by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
# Mount tiller.yml here.
WORKDIR /config
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# Sandboxed commands leave orphans, which process 1 must reap.
ENTRYPOINT ["tini", "--", "tiller"]
CMD ["start"]
