{{- $role := list . "broker" -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "cadastre.nameOf" $role }}
  labels: {{- include "cadastre.labelsOf" $role | nindent 4 }}
spec:
  replicas: {{ .Values.broker.replicas }}
  serviceName: {{ include "cadastre.nameOf" $role }}-pods
  # No broker depends on another.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "cadastre.selectorOf" $role | nindent 6 }}
  template: {{- include "cadastre.podOf" $role | nindent 4 }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.broker.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote .Values.broker.storage.size }} }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "cadastre.nameOf" $role }}-pods
  labels: {{- include "cadastre.labelsOf" $role | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "cadastre.selectorOf" $role | nindent 4 }}
  ports:
    - { name: web, port: 8080, targetPort: web }
