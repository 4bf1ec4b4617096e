{{- with .Values.ingress }}
{{- if .host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "cadastre.name" $ }}
  labels: {{- include "cadastre.labels" $ | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ quote .tlsSecret }}
  {{- end }}
  # A broker forwards whatever it does not answer itself.
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "cadastre.nameOf" (list $ "broker") }}
                port: { number: 8080 }
{{- end }}
{{- end }}
