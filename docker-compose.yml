# Postgres, Kafka, a coordinator and two brokers, with access control on. See docs/deployment.md.
# Every published port is on loopback: this Kafka has no authentication, and whoever reaches it can write to the catalog.

x-cadastre: &cadastre
  build: .
  restart: unless-stopped
  stop_grace_period: 30s

x-broker: &broker
  <<: *cadastre
  command: [broker]
  environment:
    CADASTRE_COORDINATOR: http://coordinator:8080
    CADASTRE_KAFKA: kafka:19092
    CADASTRE_AUTH: /auth/auth.yml
    CADASTRE_TOKEN_FILE: /auth/broker.token
  depends_on:
    coordinator:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cadastre
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-cadastre}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cadastre]
      interval: 2s
      retries: 30

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: '1'
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: '1'
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: '1'
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: '1'
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: '0'
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data

  # Writes the auth file and the first tokens on the first start, and leaves them alone afterwards.
  credentials:
    <<: *cadastre
    restart: 'no'
    command: [token, init, /auth]
    volumes:
      - auth:/auth

  coordinator:
    <<: *cadastre
    command: [coordinator]
    environment:
      CADASTRE_DATABASE_URL: postgres://cadastre:${POSTGRES_PASSWORD:-cadastre}@postgres:5432/cadastre
      CADASTRE_KAFKA: kafka:19092
      CADASTRE_AUTH: /auth/auth.yml
      CADASTRE_TOKEN_FILE: /auth/coordinator.token
    ports:
      - 127.0.0.1:8082:8080
    volumes:
      - auth:/auth
    depends_on:
      postgres:
        condition: service_healthy
      kafka:
        condition: service_started
      credentials:
        condition: service_completed_successfully

  broker-1:
    <<: *broker
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - auth:/auth:ro
      - broker-1:/data

  broker-2:
    <<: *broker
    ports:
      - 127.0.0.1:8081:8080
    volumes:
      - auth:/auth:ro
      - broker-2:/data

volumes:
  auth:
  broker-1:
  broker-2:
  kafka:
  postgres:
