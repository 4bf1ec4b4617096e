{{/* Each template whose name ends in "Of" takes (list $ ROLE), where ROLE is coordinator or broker. */}}

{{/* Short enough for the labels that Kubernetes derives from a StatefulSet's name. */}}
{{- define "cadastre.name" -}}
{{- ternary .Release.Name (printf "%s-cadastre" .Release.Name) (contains "cadastre" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{- define "cadastre.nameOf" -}}
{{ include "cadastre.name" (first .) }}-{{ last . }}
{{- end }}

{{- define "cadastre.scheme" -}}
{{ if .Values.tls.secret }}https{{ else }}http{{ end }}
{{- end }}

{{- define "cadastre.hostOf" -}}
{{ include "cadastre.nameOf" . }}.{{ (first .).Release.Namespace }}.svc
{{- end }}

{{- define "cadastre.urlOf" -}}
{{ include "cadastre.scheme" (first .) }}://{{ include "cadastre.hostOf" . }}:8080
{{- end }}

{{- define "cadastre.publicUrl" -}}
{{- if .Values.publicUrl -}}
{{ .Values.publicUrl }}
{{- else if .Values.ingress.host -}}
{{ if .Values.ingress.tlsSecret }}https{{ else }}http{{ end }}://{{ .Values.ingress.host }}
{{- end -}}
{{- end }}

{{- define "cadastre.selector" -}}
app.kubernetes.io/name: cadastre
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "cadastre.selectorOf" -}}
{{ include "cadastre.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "cadastre.labels" -}}
{{ include "cadastre.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "cadastre.labelsOf" -}}
{{ include "cadastre.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}
