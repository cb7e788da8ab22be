{{- /* What values.schema.json cannot say, or cannot say in a sentence. Renders nothing. */}}
{{- $lab := .Values.jumpstarter }}{{ $expose := .Values.expose }}{{ $metrics := .Values.metrics }}
{{- $routers := int .Values.router.replicas }}
{{- $type := include "rollcall.exposure" . }}
{{- $pattern := .Values.router.endpoint }}

{{- if and $routers (not $lab.enabled) }}
  {{- fail "Routers serve a lab; set jumpstarter.enabled=true or router.replicas=0." }}
{{- end }}
{{- if not (include "rollcall.components" . | fromJsonArray) }}
  {{- fail "Every controller is off; enable jumpstarter, exportersets, memgraph or hyperfleet." }}
{{- end }}
{{- if not (regexMatch "^[a-z]" (include "rollcall.fullname" .)) }}
  {{- fail "The name of a Service must start with a letter; rename the release or set fullnameOverride." }}
{{- end }}
{{- if and (or $metrics.serviceMonitor.enabled $metrics.prometheusRule.enabled) (not $metrics.enabled) }}
  {{- fail "Prometheus would have nothing to read; set metrics.enabled=true." }}
{{- end }}

{{- if $lab.enabled }}
{{- if and (gt (int $lab.replicas) 1) (not $routers) }}
  {{- fail "Both ends of a session must reach one pod, so more than one controller needs routers; set router.replicas=2." }}
{{- end }}
{{- if and $lab.existingConfigMap (or $lab.config .Values.router.labels) }}
  {{- fail "jumpstarter.existingConfigMap leaves jumpstarter.config and router.labels unused; move them into your ConfigMap." }}
{{- end }}
{{- if gt (len .Values.router.labels) $routers }}
  {{- fail "router.labels has more entries than there are routers; remove some or raise router.replicas." }}
{{- end }}
{{- if and .Values.tls.existingSecret .Values.tls.certManager.enabled }}
  {{- fail "The certificate can have one source; unset tls.existingSecret or tls.certManager.enabled." }}
{{- end }}
{{- if and $expose.domain (not (regexMatch "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$" $expose.domain)) }}
  {{- fail (printf "expose.domain must be a lower-case name such as lab.example.com, not %q." $expose.domain) }}
{{- end }}
{{- if and (ne $type "ClusterIP") (not $expose.domain) }}
  {{- if not $lab.endpoint }}
    {{- fail (printf "expose.type=%s needs the address that users dial; set expose.domain or jumpstarter.endpoint." $type) }}
  {{- end }}
{{- end }}
{{- if and $routers (not $pattern) (or (not $expose.domain) (eq $type "ClusterIP")) $lab.endpoint }}
  {{- fail "Whoever dials jumpstarter.endpoint must reach the routers too; set router.endpoint, such as router-{i}.lab.example.com:443." }}
{{- end }}
{{- if and (gt $routers 1) $pattern (not (contains "{i}" $pattern)) }}
  {{- fail "Each router needs an address of its own; put {i} in router.endpoint, as in router-{i}.lab.example.com:443." }}
{{- end }}
{{- if and (eq $type "Gateway") (not $expose.gateway.parentRefs) }}
  {{- fail "expose.type=Gateway needs a listener that passes TLS through; name it in expose.gateway.parentRefs." }}
{{- end }}
{{- if and (eq $type "NodePort") $routers (or (gt $routers 10) (mod (int $expose.nodePorts.routers) 10)) }}
  {{- fail "A router's number is the last digit of its node port; end expose.nodePorts.routers in 0, and run at most 10." }}
{{- end }}

{{- $taken := dict }}
{{- with include "rollcall.loginHost" . }}{{ $_ := set $taken . true }}{{ end }}
{{- range include "rollcall.addresses" . | fromJsonArray }}
  {{- $port := regexFind "[0-9]+$" .endpoint | atoi }}
  {{- if not (and (regexMatch "^(\\[[0-9a-fA-F:.]+\\]|[A-Za-z0-9.-]+):[0-9]{1,5}$" .endpoint) (le $port 65535) $port) }}
    {{- fail (printf "%s.endpoint must be host:port, such as lab.example.com:443, not %q." .component .endpoint) }}
  {{- end }}
  {{- if and (include "rollcall.proxied" $) (include "rollcall.isIP" .host) }}
    {{- fail (printf "expose.type=%s routes by host name; give %s.endpoint a name in place of %s." $type .component .host) }}
  {{- end }}
  {{- $claims := list (ternary .endpoint .host (empty (include "rollcall.proxied" $))) }}
  {{- if eq $type "NodePort" }}{{ $claims = append $claims (printf "node port %d" (int .nodePort)) }}{{ end }}
  {{- range $claims }}
    {{- if hasKey $taken . }}
      {{- fail (printf "Two services would share %s; give the controller, the login service and each router their own." .) }}
    {{- end }}
    {{- $_ := set $taken . true }}
  {{- end }}
{{- end }}
{{- end }}
