# Untried: see docs/deploy.md. From the checkout:  docker compose --file deploy/compose.yaml up --build
name: sumeboard

services:
  sumeboard:
    build: ..
    env_file:
      - path: ../.env
        required: false
    environment:
      SUMEBOARD_DATA_DIR: /data
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 15s

volumes:
  data:
