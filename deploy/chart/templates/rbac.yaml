{{- range $component := include "rollcall.components" . | fromJsonArray }}
{{- $account := include "rollcall.name" (list $ $component) }}
{{- $rules := include (printf "rollcall.rules.%s" $component) $ | fromYamlArray }}
{{- $grants := list (dict "namespace" $.Release.Namespace "rules" $rules) }}
{{- if has $component (list "memgraph" "hyperfleet") }}
  {{- $grants = concat $grants (include (printf "rollcall.grants.%s" $component) $ | fromYamlArray) }}
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rollcall.metadata" (list $ $component $account) | nindent 2 }}
{{- range $grants }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- /* Outside its namespace, a release's name alone is not unique. */}}
{{- $name := ternary $account (printf "%s:%s:%s" $.Release.Namespace $account .suffix) (empty .suffix) }}
{{- $metadata := dict "name" $name "labels" (include "rollcall.labels" (list $ $component) | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ quote $account }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
{{- end }}
