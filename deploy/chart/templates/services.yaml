{{- range $name := list "coordinator" "broker" }}
{{- $role := list $ $name }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "cadastre.nameOf" $role }}
  labels: {{- include "cadastre.labelsOf" $role | nindent 4 }}
spec:
  selector: {{- include "cadastre.selectorOf" $role | nindent 4 }}
  ports:
    - name: {{ include "cadastre.scheme" $ }}
      appProtocol: {{ include "cadastre.scheme" $ }}
      port: 8080
      targetPort: web
{{- end }}
