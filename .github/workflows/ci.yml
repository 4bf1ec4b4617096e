name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { search: SQLite, files: docker-compose.yml }
          - { search: OpenSearch, files: 'docker-compose.yml:deploy/compose.opensearch.yml' }
    name: image, searching in ${{ matrix.search }}
    env:
      COMPOSE_FILE: ${{ matrix.files }}
    steps:
      - uses: actions/checkout@v4
      - run: docker compose build
      # Naming the brokers starts all that they depend on, and waits for their health checks.
      - run: docker compose up --detach --wait --wait-timeout 300 broker-1 broker-2
      - name: Write to one broker, and find it on both
        run: |
          CADASTRE_TOKEN=$(docker compose exec -T coordinator cat /auth/admin.token)
          export CADASTRE_TOKEN
          deploy/smoke-test.sh http://127.0.0.1:8080 http://127.0.0.1:8081
      - if: failure()
        run: docker compose logs --no-color
