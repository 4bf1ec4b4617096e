# Every part of the chart turned on. Only image, database.url and auth.secret are required.
image: { repository: registry.example.com/cadastre }
database:
  url: { secret: cadastre-database }
  ca: { secret: cadastre-database }
auth:
  secret: cadastre-auth
  oidcClientSecret: { secret: cadastre-oidc }
tls: { secret: cadastre-tls }
kafka:
  hosts: [kafka-1.example.com:9093, kafka-2.example.com:9093]
  ca: { secret: cadastre-kafka }
  sasl: scram-sha-512
  username: catalog
  password: { secret: cadastre-kafka }
search:
  urls: [https://search.example.com:9200]
  ca: { secret: cadastre-search }
  username: catalog
  password: { secret: cadastre-search }
coordinator:
  settings:
    CADASTRE_RETENTION: 90d
    CADASTRE_KAFKA_MAX_MESSAGE_BYTES: 8000000
    CADASTRE_WEBHOOK_ALLOW: hooks.example.com
ingress:
  host: catalog.example.com
  className: nginx
  tlsSecret: catalog-example-com
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-body-size: 32m
monitoring: { enabled: true }
