# Put SCENEWRIGHT_TOKEN in a file named .env beside this one. docs/installing.md has the rest.
#
#   docker compose up -d                    the service
#   docker compose --profile model up -d    and a model server
#   docker compose --profile ray up -d      and Ray workers, for data sets
#   docker compose up -d scenewright-gpu    the service on an NVIDIA GPU. Name it, so that the usual one stays down.

x-container: &container
  restart: unless-stopped
  init: true
  shm_size: 1gb # Pictures pass between processes through it.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 50m, max-file: "5" }

x-settings: &settings
  SCENEWRIGHT_TOKEN: ${SCENEWRIGHT_TOKEN:?Set it in .env to a long random secret}
  SCENEWRIGHT_ALLOWED_HOSTS: scenewright ${SCENEWRIGHT_ALLOWED_HOSTS:-}
  SCENEWRIGHT_LOG_LEVEL: ${SCENEWRIGHT_LOG_LEVEL:-}
  SCENEWRIGHT_MODEL: ${SCENEWRIGHT_MODEL:-}
  OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}

x-service: &service
  <<: *container
  build: .
  environment: *settings
  ports: ["${PUBLISH_AT:-127.0.0.1:8000}:8000"]
  volumes: ["data:/data", "cache:/cache"]

# Whoever reaches Ray can run code on it, so it has a network of its own and publishes no port.
x-ray: &ray
  <<: *container
  profiles: [ray]
  build:
    context: .
    args: { EXTRAS: "usd,ray" }
  entrypoint: [ray, start, --block, --disable-usage-stats]
  healthcheck: { disable: true }
  shm_size: 4gb
  networks: [ray]

services:
  scenewright: *service

  scenewright-gpu:
    <<: *service
    profiles: [gpu]
    environment:
      <<: *settings
      NVIDIA_DRIVER_CAPABILITIES: compute,graphics,utility
    networks:
      default: { aliases: [scenewright] }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu, compute, graphics, utility] }]

  model:
    profiles: [model]
    image: ollama/ollama
    restart: unless-stopped
    environment:
      OLLAMA_CONTEXT_LENGTH: "44000" # The tools' descriptions overflow its default.
    volumes: ["models:/root/.ollama"]

  ray-head:
    <<: *ray
    command: [--head, --port=6379, --include-dashboard=false]
    volumes: ["data:/data", "cache:/cache", "datasets:/datasets", "${RECIPES:-./examples/recipes}:/recipes:ro"]

  ray-worker:
    <<: *ray
    command: ["--address=ray-head:6379"]
    depends_on: [ray-head]
    deploy:
      replicas: ${RAY_WORKERS:-2}

networks:
  ray:

volumes:
  data:
  cache:
  models:
  datasets:
