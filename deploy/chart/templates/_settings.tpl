{{/* What a role's servers are told: plain variables, variables from Secrets, and files from Secrets, by their path under /secrets. */}}
{{- define "cadastre.settingsOf" -}}
{{- $ := first . }}
{{- $role := last . }}
{{- with $.Values }}
{{- $auth := required "auth.secret must name the Secret that holds the auth file" .auth.secret }}
variables:
  CADASTRE_HOST: 0.0.0.0
  CADASTRE_PORT: "8080"
  CADASTRE_DATA: /data
  CADASTRE_PUBLIC_URL: {{ include "cadastre.publicUrl" $ | quote }}
  CADASTRE_KAFKA: {{ join "," .kafka.hosts | quote }}
  CADASTRE_KAFKA_TLS: {{ ternary "true" "" .kafka.tls | quote }}
  CADASTRE_KAFKA_SASL: {{ .kafka.sasl | quote }}
  CADASTRE_KAFKA_USERNAME: {{ .kafka.username | quote }}
  {{- if eq $role "broker" }}
  CADASTRE_COORDINATOR: {{ include "cadastre.urlOf" (list $ "coordinator") }}
  CADASTRE_SEARCH_URL: {{ join "," .search.urls | quote }}
  CADASTRE_SEARCH_USERNAME: {{ .search.username | quote }}
  {{- else }}
  CADASTRE_BROKER: {{ include "cadastre.urlOf" (list $ "broker") }}
  {{- end }}
secrets:
  CADASTRE_KAFKA_PASSWORD: {{ toJson .kafka.password }}
  {{- if eq $role "broker" }}
  CADASTRE_SEARCH_PASSWORD: {{ toJson .search.password }}
  {{- else }}
  {{- $_ := required "database.url.secret must name the Secret that holds the postgres:// URL" .database.url.secret }}
  CADASTRE_DATABASE_URL: {{ toJson .database.url }}
  CADASTRE_OIDC_CLIENT_SECRET: {{ toJson .auth.oidcClientSecret }}
  {{- end }}
files:
  auth/auth.yml: { variable: CADASTRE_AUTH, from: {{ dict "secret" $auth "key" .auth.fileKey | toJson }} }
  auth/token: { variable: CADASTRE_TOKEN_FILE, from: {{ dict "secret" $auth "key" .auth.tokenKey | toJson }} }
  tls/cert.pem: { variable: CADASTRE_TLS_CERT, from: {{ dict "secret" .tls.secret "key" "tls.crt" | toJson }} }
  tls/key.pem: { variable: CADASTRE_TLS_KEY, from: {{ dict "secret" .tls.secret "key" "tls.key" | toJson }} }
  {{- if .tls.caKey }}
  tls/ca.pem: { variable: NODE_EXTRA_CA_CERTS, from: {{ dict "secret" .tls.secret "key" .tls.caKey | toJson }} }
  {{- end }}
  kafka/ca.pem: { variable: CADASTRE_KAFKA_TLS_CA, from: {{ toJson .kafka.ca }} }
  {{- if eq $role "broker" }}
  search/ca.pem: { variable: CADASTRE_SEARCH_TLS_CA, from: {{ toJson .search.ca }} }
  {{- else }}
  database/ca.pem: { from: {{ toJson .database.ca }} }
  {{- end }}
{{- end }}
{{- end }}

{{/* Leaves out what is empty. Kubernetes would expand $(NAME) in a value, so each $ is doubled. */}}
{{- define "cadastre.envOf" -}}
{{- $settings := include "cadastre.settingsOf" . | fromYaml }}
{{- $variables := $settings.variables }}
{{- range $path, $file := $settings.files }}
{{- if and $file.variable $file.from.secret }}
{{- $_ := set $variables $file.variable (printf "/secrets/%s" $path) }}
{{- end }}
{{- end }}
{{- range $name, $value := (get (first .).Values (last .)).settings }}
{{- $_ := set $variables $name (ternary (toString $value) (toJson $value) (kindIs "string" $value)) }}
{{- end }}
{{- range $name, $value := $variables }}
{{- if $value }}
- name: {{ $name }}
  value: {{ replace "$" "$$" $value | quote }}
{{- end }}
{{- end }}
{{- range $name, $from := $settings.secrets }}
{{- if $from.secret }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef: { name: {{ quote $from.secret }}, key: {{ quote $from.key }} }
{{- end }}
{{- end }}
{{- with (first .).Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
