{{- if and .Values.jumpstarter.enabled (not .Values.jumpstarter.existingConfigMap) }}
{{- $routers := dict }}
{{- range $i, $router := include "rollcall.routers" . | fromJsonArray }}
  {{- $entry := dict "endpoint" $router.endpoint }}
  {{- if lt $i (len $.Values.router.labels) }}
    {{- $_ := set $entry "labels" (index $.Values.router.labels $i) }}
  {{- end }}
  {{- $_ := set $routers (printf "router-%d" $i) $entry }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "rollcall.metadata" (list . "jumpstarter" "jumpstarter-controller") | nindent 2 }}
data:
  {{- dict "config" (toYaml .Values.jumpstarter.config) "router" (toYaml $routers) | toYaml | nindent 2 }}
{{- end }}
