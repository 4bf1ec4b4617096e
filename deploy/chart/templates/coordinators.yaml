{{- $role := list . "coordinator" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "cadastre.nameOf" $role }}
  labels: {{- include "cadastre.labelsOf" $role | nindent 4 }}
spec:
  replicas: {{ .Values.coordinator.replicas }}
  strategy:
    type: {{ .Values.coordinator.strategy }}
    {{- if eq .Values.coordinator.strategy "RollingUpdate" }}
    # Stated, so that Helm removes it on a return to Recreate, beside which Kubernetes refuses it.
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
    {{- end }}
  selector:
    matchLabels: {{- include "cadastre.selectorOf" $role | nindent 6 }}
  template: {{- include "cadastre.podOf" $role | nindent 4 }}
