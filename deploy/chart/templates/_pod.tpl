{{/* The seconds for which a component lets open calls finish. Takes (list $ component). */}}
{{- define "rollcall.drainSeconds" -}}
{{- $values := get (first .).Values (last .) -}}
{{- if hasKey $values "drainSeconds" }}{{ int $values.drainSeconds }}
{{- else if ne (last .) "router" }}0
{{- else }}{{ ternary 600 20 (gt (int $values.replicas) 1) }}
{{- end -}}
{{- end -}}

{{/* A component's pod template. Takes (list $ component). */}}
{{- define "rollcall.pod" -}}
{{- $root := first . }}{{ $component := last . }}{{ $all := $root.Values -}}
{{- $values := get $all $component -}}
{{- $pod := deepCopy $all.pods -}}
{{- range $key, $value := $values }}{{ $_ := set $pod $key $value }}{{ end -}}
{{- $lab := eq $component "jumpstarter" }}{{ $router := eq $component "router" -}}
{{- $tls := and (or $lab $router) (include "rollcall.tlsSecret" $root) -}}
{{- $drain := include "rollcall.drainSeconds" . | int -}}
{{- $pause := ternary 5 0 $lab -}}
metadata:
  labels:
    {{- merge (include "rollcall.labels" . | fromYaml) $pod.podLabels | toYaml | nindent 4 }}
  {{- with $pod.podAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceAccountName: {{ include "rollcall.name" . }}
  {{- /* A Service named `login` would otherwise set LOGIN_SERVICE_PORT. */}}
  enableServiceLinks: false
  {{- /* After the drain, locks are released and Events flushed. */}}
  terminationGracePeriodSeconds: {{ add $pause $drain 20 }}
  securityContext:
    runAsNonRoot: true
    seccompProfile: { type: RuntimeDefault }
  {{- with $all.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- with get $pod $key }}
  {{- dict $key . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- $spread := dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway" }}
  {{- $own := dict "matchLabels" (include "rollcall.selector" . | fromYaml) }}
  topologySpreadConstraints:
    {{- range $pod.topologySpreadConstraints | default (list $spread) }}
    - {{ merge (deepCopy .) (dict "labelSelector" (.labelSelector | default $own)) | toJson }}
    {{- end }}
  containers:
    - name: rollcall
      {{- $tag := printf ":%s" ($all.image.tag | default $root.Chart.AppVersion) }}
      image: {{ print $all.image.repository (ternary $tag (print "@" $all.image.digest) (empty $all.image.digest)) | quote }}
      imagePullPolicy: {{ $all.image.pullPolicy }}
      args:
        {{- if $router }}
        - router
        {{- else }}
        - run
        - --controllers={{ $component }}
        {{- end }}
        - --log-level={{ $all.logLevel }}
        {{- if $all.metrics.enabled }}
        - --metrics-bind-address=:8080
        {{- end }}
        {{- if or $lab $router }}
        - --drain-timeout={{ $drain }}s
        {{- end }}
        {{- if and $lab (not $values.login.enabled) }}
        - --login-bind-address=0
        {{- end }}
        {{- range $values.provisioners }}
        - --provisioner={{ . }}
        {{- end }}
        {{- with $values.watchNamespace }}
        - --watch-namespace={{ . }}
        {{- end }}
        {{- range $pod.extraArgs }}
        - {{ quote . }}
        {{- end }}
      env:
        - name: NAMESPACE
          value: {{ quote $root.Release.Namespace }}
        {{- if $lab }}
        - name: GRPC_ENDPOINT
          value: {{ include "rollcall.endpoint" $root | quote }}
        {{- with include "rollcall.loginHost" $root }}
        - name: LOGIN_ENDPOINT
          value: {{ quote . }}
        {{- end }}
        {{- with $tls }}
        - name: CA_BUNDLE_PEM
          valueFrom:
            secretKeyRef: { name: {{ quote . }}, key: ca.crt, optional: true }
        {{- end }}
        {{- end }}
        {{- if $router }}
        - name: ROUTER_INDEX
          valueFrom:
            fieldRef:
              fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
        - name: GRPC_ROUTER_ENDPOINT
          value: {{ include "rollcall.routerPattern" $root | replace "{i}" "$(ROUTER_INDEX)" | quote }}
        {{- end }}
        {{- if $tls }}
        - { name: EXTERNAL_CERT_PEM, value: /tls/tls.crt }
        - { name: EXTERNAL_KEY_PEM, value: /tls/tls.key }
        {{- end }}
        {{- range $pod.extraEnv }}
        - {{ toJson . }}
        {{- end }}
      ports:
        - { name: health, containerPort: 8081 }
        {{- if $all.metrics.enabled }}
        - { name: metrics, containerPort: 8080 }
        {{- end }}
        {{- if or $lab $router }}
        - { name: grpc, containerPort: {{ ternary 8082 8083 $lab }} }
        {{- end }}
        {{- if and $lab $values.login.enabled }}
        - { name: login, containerPort: 8086 }
        {{- end }}
      startupProbe:
        httpGet: { path: /healthz, port: health }
        periodSeconds: 1
        failureThreshold: 120
      livenessProbe:
        httpGet: { path: /healthz, port: health }
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: /readyz, port: health }
        periodSeconds: 2
        timeoutSeconds: 5
      {{- with $pause }}
      {{- /* Goes on serving until every proxy has heard that this pod is leaving. */}}
      lifecycle:
        preStop:
          sleep: { seconds: {{ . }} }
      {{- end }}
      resources: {{ $values.resources | default dict | toJson }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
        - { name: tmp, mountPath: /tmp }
        {{- if $tls }}
        - { name: tls, mountPath: /tls, readOnly: true }
        {{- end }}
        {{- range $pod.extraVolumeMounts }}
        - {{ toJson . }}
        {{- end }}
  volumes:
    - { name: tmp, emptyDir: {} }
    {{- with $tls }}
    - { name: tls, secret: { secretName: {{ quote . }} } }
    {{- end }}
    {{- range $pod.extraVolumes }}
    - {{ toJson . }}
    {{- end }}
{{- end -}}
