{{/* Short enough for the longest suffix, and for a StatefulSet's revision label. */}}
{{- define "rollcall.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-rollcall" .Release.Name) (contains "rollcall" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{/* The names of the components that run, as a JSON list. */}}
{{- define "rollcall.components" -}}
{{- $names := list -}}
{{- range list "jumpstarter" "exportersets" "memgraph" "hyperfleet" -}}
  {{- if (get $.Values .).enabled }}{{ $names = append $names . }}{{ end -}}
{{- end -}}
{{- if int .Values.router.replicas }}{{ $names = append $names "router" }}{{ end -}}
{{- toJson $names -}}
{{- end -}}

{{/* The templates below take (list $ component). */}}
{{- define "rollcall.name" -}}
{{ include "rollcall.fullname" (first .) }}-{{ last . }}
{{- end -}}

{{- define "rollcall.selector" -}}
app.kubernetes.io/name: rollcall
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "rollcall.labels" -}}
{{ include "rollcall.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{/* An object's name, namespace and labels. Takes (list $ component name). */}}
{{- define "rollcall.metadata" -}}
name: {{ last . | quote }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "rollcall.labels" (initial .) | nindent 2 }}
{{- end -}}
