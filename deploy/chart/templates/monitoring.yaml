{{- $metrics := .Values.metrics }}
{{- $name := include "rollcall.name" (list . "metrics") }}
{{- $metadata := include "rollcall.metadata" (list . "metrics" $name) }}
{{- if $metrics.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  {{- $metadata | nindent 2 }}
spec:
  clusterIP: None
  {{- /* A pod that drains or cannot get ready is the one to watch. */}}
  publishNotReadyAddresses: true
  ports:
    - { name: metrics, port: 8080, targetPort: metrics }
  selector:
    {{- omit (include "rollcall.selector" (list . "metrics") | fromYaml) "app.kubernetes.io/component" | toYaml | nindent 4 }}
{{- end }}
{{- if $metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- merge (fromYaml $metadata) (pick $metrics.serviceMonitor "labels") | toYaml | nindent 2 }}
spec:
  jobLabel: app.kubernetes.io/name
  podTargetLabels: [app.kubernetes.io/component]
  selector:
    matchLabels:
      {{- include "rollcall.selector" (list . "metrics") | nindent 6 }}
  endpoints:
    - { port: metrics, interval: {{ $metrics.serviceMonitor.interval }} }
{{- end }}
{{- if $metrics.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (fromYaml $metadata) (pick $metrics.prometheusRule "labels") | toYaml | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | required "The chart lacks files/alerts.yaml." | nindent 2 }}
{{- end }}
{{- if $metrics.grafanaDashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- merge (fromYaml $metadata) (pick $metrics.grafanaDashboard "labels") | toYaml | nindent 2 }}
data:
  rollcall.json: {{ .Files.Get "files/grafana.json" | required "The chart lacks files/grafana.json." | toJson }}
{{- end }}
