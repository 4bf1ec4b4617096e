{{- define "cadastre.podOf" -}}
{{- $ := first . }}
{{- $role := last . }}
{{- $own := get $.Values $role }}
{{- $scheme := include "cadastre.scheme" $ | upper -}}
metadata:
  labels: {{- include "cadastre.selectorOf" . | nindent 4 }}
  annotations: {{ toJson $own.podAnnotations }}
spec:
  # A Service named cadastre would set CADASTRE_PORT to a tcp:// address.
  enableServiceLinks: false
  automountServiceAccountToken: false
  # The pause before the stop, and the 20 s that a server gives its requests.
  terminationGracePeriodSeconds: 30
  securityContext: {{- toYaml $.Values.podSecurityContext | nindent 4 }}
  {{- with $.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  nodeSelector: {{ toJson $own.nodeSelector }}
  tolerations: {{ toJson $own.tolerations }}
  affinity: {{ toJson $own.affinity }}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "cadastre.selectorOf" . | nindent 10 }}
  containers:
    - name: {{ $role }}
      image: "{{ required "image.repository must name your build of the Dockerfile" $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
      imagePullPolicy: {{ $.Values.image.pullPolicy }}
      args: [{{ $role }}]
      env: {{- include "cadastre.envOf" . | trim | nindent 8 }}
      ports:
        - { name: web, containerPort: 8080 }
      # A coordinator listens only once it has migrated the database.
      startupProbe:
        httpGet: { path: /health, port: web, scheme: {{ $scheme }} }
        periodSeconds: 2
        timeoutSeconds: 2
        failureThreshold: 300
      livenessProbe:
        httpGet: { path: /health, port: web, scheme: {{ $scheme }} }
        periodSeconds: 10
        timeoutSeconds: 8
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: {{ $own.readinessPath }}, port: web, scheme: {{ $scheme }} }
        periodSeconds: 10
        timeoutSeconds: 8
      # Requests still arrive for a moment after a pod has left its Service.
      lifecycle:
        preStop:
          exec: { command: [sleep, "5"] }
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      resources: {{- toYaml $own.resources | nindent 8 }}
      volumeMounts:
        - { name: data, mountPath: /data }
        - { name: tmp, mountPath: /tmp }
        - { name: secrets, mountPath: /secrets, readOnly: true }
        {{- with $.Values.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    {{- if eq $role "coordinator" }}
    - { name: data, emptyDir: {} }
    {{- end }}
    - { name: tmp, emptyDir: {} }
    # Kubernetes renews these files, and a server reads a new auth file, token or certificate without a restart.
    - name: secrets
      projected:
        defaultMode: 288 # 0440
        sources:
          {{- range $path, $file := (include "cadastre.settingsOf" . | fromYaml).files }}
          {{- if $file.from.secret }}
          - secret:
              name: {{ quote $file.from.secret }}
              items: [{ key: {{ quote $file.from.key }}, path: {{ $path }} }]
          {{- end }}
          {{- end }}
    {{- with $.Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
