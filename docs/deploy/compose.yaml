# docs/reference/http.md says how to use this.
name: world-model

services:
  world-model:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    environment:
      WORLD_MODEL_HTTP_TOKEN: ${WORLD_MODEL_HTTP_TOKEN:?set it to the output of openssl rand -hex 32}
      # Other containers know the server by the name of this service.
      WORLD_MODEL_HTTP_ALLOW_HOSTS: world-model,${WORLD_MODEL_HTTP_ALLOW_HOSTS:-}
    ports:
      - "127.0.0.1:${WORLD_MODEL_HTTP_PORT:-8765}:8765"
    volumes:
      - data:/data
      - type: bind
        source: ${PROJECT_DIR:?set it to the absolute path of your repository}
        target: /project
        read_only: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # The server gives calls under way 30 seconds.
    stop_grace_period: 40s
    restart: unless-stopped

volumes:
  data:
