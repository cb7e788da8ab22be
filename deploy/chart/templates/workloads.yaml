{{- range $component := include "rollcall.components" . | fromJsonArray }}
{{- $this := list $ $component }}
{{- $name := include "rollcall.name" $this }}
{{- $replicas := int (get $.Values $component).replicas }}
---
apiVersion: apps/v1
{{- /*
Both ends of a tunnel must meet in one process. A StatefulSet never runs two pods for one number,
even at an eviction, and it replaces one router at a time while the others take new sessions.
*/}}
kind: {{ ternary "StatefulSet" "Deployment" (eq $component "router") }}
metadata:
  {{- include "rollcall.metadata" (append $this $name) | nindent 2 }}
spec:
  replicas: {{ $replicas }}
  {{- if eq $component "router" }}
  serviceName: {{ $name }}
  podManagementPolicy: Parallel
  {{- else if and (eq $component "jumpstarter") (not (int $.Values.router.replicas)) }}
  {{- /* This pod is the router too, so its successor must not share its address. */}}
  strategy:
    type: Recreate
  {{- else }}
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  {{- end }}
  selector:
    matchLabels:
      {{- include "rollcall.selector" $this | nindent 6 }}
  template:
    {{- include "rollcall.pod" $this | nindent 4 }}
{{- if and $.Values.disruptionBudget.enabled (gt $replicas 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rollcall.metadata" (append $this $name) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "rollcall.selector" $this | nindent 6 }}
{{- end }}
{{- end }}
