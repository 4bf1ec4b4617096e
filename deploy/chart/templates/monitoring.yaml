{{- if .Values.monitoring.enabled -}}
{{- $labels := merge (dict) .Values.monitoring.labels (include "cadastre.labels" . | fromYaml) -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "cadastre.name" . }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  # Gives job="cadastre", which the rules expect.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "cadastre.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: web
      path: /metrics
      scheme: {{ include "cadastre.scheme" . }}
      authorization:
        credentials: { name: {{ quote .Values.auth.secret }}, key: {{ quote .Values.monitoring.tokenKey }} }
      {{- if .Values.tls.secret }}
      tlsConfig:
        # Pods are scraped by address, and all hold the same certificate.
        serverName: {{ include "cadastre.hostOf" (list . "broker") }}
        {{- if .Values.tls.caKey }}
        ca:
          secret: { name: {{ quote .Values.tls.secret }}, key: {{ quote .Values.tls.caKey }} }
        {{- end }}
      {{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "cadastre.name" . }}
  labels: {{- toYaml $labels | nindent 4 }}
spec: {{- .Files.Get "alerts.yml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
