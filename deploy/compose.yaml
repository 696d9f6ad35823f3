name: babble
services:
  babble:
    build: { context: .., dockerfile: deploy/Dockerfile }
    env_file: ../.env
    environment: { BABBLE_DATA_DIR: data, BABBLE_MODELS_DIR: models }
    volumes: ["data:/home/babble/data", "models:/home/babble/models"]
    init: true
    restart: unless-stopped
    # Discord resets the token at 1,000 connections a day, and Docker's own back-off allows more.
    entrypoint: [sh, -c, 'test -e /tmp/started && sleep 120; touch /tmp/started; exec babble "$$@"', babble]
    command: [run]
    # A stop ends with a sweep of erased text.
    stop_grace_period: 5m
volumes: { data: {}, models: {} }
