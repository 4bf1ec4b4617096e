# Moves search from the brokers to OpenSearch, which is not published, since it asks for no password. See docs/deployment.md.
#   docker compose --file docker-compose.yml --file deploy/compose.opensearch.yml up --build --detach

x-broker: &broker
  environment:
    CADASTRE_SEARCH_URL: http://opensearch:9200
  depends_on:
    opensearch:
      condition: service_started

services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: 'true'
      DISABLE_SECURITY_PLUGIN: 'true'
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes:
      - opensearch:/usr/share/opensearch/data

  broker-1: *broker
  broker-2: *broker

volumes:
  opensearch:
