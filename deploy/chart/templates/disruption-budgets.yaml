{{- range $name := list "coordinator" "broker" }}
{{- $role := list $ $name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "cadastre.nameOf" $role }}
  labels: {{- include "cadastre.labelsOf" $role | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "cadastre.selectorOf" $role | nindent 6 }}
{{- end }}
