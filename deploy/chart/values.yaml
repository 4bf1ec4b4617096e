# No value is a secret: each names a Secret that you have made. See docs/kubernetes.md.

image:
  # Required. Build the Dockerfile and push it to your registry.
  repository: ''
  # The chart's appVersion unless set.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

database:
  # Required. Holds the postgres:// URL.
  url: { secret: '', key: url }
  # Mounted as /secrets/database/ca.pem, which the URL's sslrootcert can name.
  ca: { secret: '', key: ca.crt }

auth:
  # Required. Holds what `cadastre token init` writes. Only these two keys are mounted.
  secret: ''
  fileKey: auth.yml
  # Coordinators and brokers show this token to each other. It needs the operation sync.
  tokenKey: broker.token
  # For browser sign-on, which the auth file turns on.
  oidcClientSecret: { secret: '', key: client-secret }

# Where people open the web app. The ingress's address unless set.
publicUrl: ''

tls:
  # A kubernetes.io/tls Secret whose certificate names both services. With it, every server speaks HTTPS only.
  secret: ''
  # Its key that holds the issuing CA. Empty if Node trusts the issuer already.
  caKey: ca.crt

kafka:
  # As host:port. With none, brokers poll the coordinators.
  hosts: []
  tls: false
  ca: { secret: '', key: ca.crt }
  # plain, scram-sha-256, scram-sha-512 or oauthbearer
  sasl: ''
  username: ''
  password: { secret: '', key: password }

search:
  # OpenSearch nodes. With none, each broker keeps its own index.
  urls: []
  ca: { secret: '', key: ca.crt }
  username: ''
  password: { secret: '', key: password }

coordinator:
  replicas: 2
  # No old coordinator may run beside one that has migrated the database. RollingUpdate is safe while the format stays the same.
  strategy: Recreate
  # /ready fails while Kafka is down. /health keeps REST writes flowing then.
  readinessPath: /ready
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 2Gi }
  # Any other setting, by its variable: CADASTRE_RETENTION: 90d
  settings: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

broker:
  replicas: 2
  # For the replica, which a broker rebuilds from the log if it is lost.
  storage: { size: 20Gi, className: '' }
  readinessPath: /ready
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 4Gi }
  settings: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# For every server, in Kubernetes' own form: a folder of models, say.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# The image's user. Set the three numbers to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }

ingress:
  # With none, there is no ingress.
  host: ''
  className: ''
  annotations: {}
  tlsSecret: ''

monitoring:
  # A PodMonitor and a PrometheusRule, which need the Prometheus Operator.
  enabled: false
  # What your Prometheus selects them by.
  labels: {}
  # The key of the auth Secret that holds Prometheus's token.
  tokenKey: prometheus.token
