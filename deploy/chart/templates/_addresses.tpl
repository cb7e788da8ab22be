{{/* expose.type, with `auto` settled. */}}
{{- define "rollcall.exposure" -}}
{{- if ne .Values.expose.type "auto" }}{{ .Values.expose.type }}
{{- else if not .Values.expose.domain }}ClusterIP
{{- else if .Capabilities.APIVersions.Has "route.openshift.io/v1" }}Route
{{- else }}Ingress
{{- end -}}
{{- end -}}

{{/* Not empty if a proxy stands in front, which tells its backends apart by host name. */}}
{{- define "rollcall.proxied" -}}
{{- if has (include "rollcall.exposure" .) (list "Ingress" "Route" "Gateway") }}yes{{ end -}}
{{- end -}}

{{/* Takes (list $ label port nodePort). */}}
{{- define "rollcall.derivedEndpoint" -}}
{{- $root := first . }}{{ $label := index . 1 }}{{ $port := index . 2 -}}
{{- $type := include "rollcall.exposure" $root -}}
{{- if eq $type "ClusterIP" -}}
{{ include "rollcall.name" (list $root $label) }}.{{ $root.Release.Namespace }}.svc:{{ $port }}
{{- else -}}
{{ $label }}.{{ $root.Values.expose.domain }}:{{ get (dict "NodePort" (last .) "LoadBalancer" $port) $type | default 443 }}
{{- end -}}
{{- end -}}

{{- define "rollcall.endpoint" -}}
{{- .Values.jumpstarter.endpoint | default (include "rollcall.derivedEndpoint" (list . "grpc" 8082 (int .Values.expose.nodePorts.grpc))) -}}
{{- end -}}

{{/* With {i} for the number: the routers share one pod template, so they share one pattern. */}}
{{- define "rollcall.routerPattern" -}}
{{- $nodePort := printf "%d{i}" (div (int .Values.expose.nodePorts.routers) 10) -}}
{{- .Values.router.endpoint | default (include "rollcall.derivedEndpoint" (list . "router-{i}" 8083 $nodePort)) -}}
{{- end -}}

{{- define "rollcall.host" -}}
{{- regexReplaceAll ":[0-9]+$" . "" | trimAll "[]" | lower -}}
{{- end -}}

{{/* The routers' addresses, as a JSON list. */}}
{{- define "rollcall.routers" -}}
{{- $routers := list -}}
{{- range $i := until (int .Values.router.replicas) -}}
  {{- $endpoint := include "rollcall.routerPattern" $ | replace "{i}" (toString $i) -}}
  {{- $routers = append $routers (dict
    "component" "router"
    "name" (include "rollcall.name" (list $ (printf "router-%d" $i)))
    "endpoint" $endpoint
    "host" (include "rollcall.host" $endpoint)
    "port" 8083
    "nodePort" (add (int $.Values.expose.nodePorts.routers) $i)) -}}
{{- end -}}
{{- toJson $routers -}}
{{- end -}}

{{/* Every gRPC address, as a JSON list: the controllers' first, then the routers'. */}}
{{- define "rollcall.addresses" -}}
{{- $endpoint := include "rollcall.endpoint" . -}}
{{- $controller := dict
  "component" "jumpstarter"
  "name" (include "rollcall.name" (list . "grpc"))
  "endpoint" $endpoint
  "host" (include "rollcall.host" $endpoint)
  "port" 8082
  "nodePort" .Values.expose.nodePorts.grpc -}}
{{- $all := prepend (include "rollcall.routers" . | fromJsonArray) $controller -}}
{{- ternary $all list .Values.jumpstarter.enabled | toJson -}}
{{- end -}}

{{/* Empty unless the login service is exposed. It speaks plain HTTP, so a proxy has to add TLS. */}}
{{- define "rollcall.loginHost" -}}
{{- $lab := .Values.jumpstarter }}{{ $expose := .Values.expose -}}
{{- $listens := or (ne $expose.type "Gateway") $expose.gateway.loginParentRefs -}}
{{- if and $lab.enabled $lab.login.enabled (include "rollcall.proxied" .) $listens -}}
{{- $lab.login.host | default (and $expose.domain (printf "login.%s" $expose.domain)) -}}
{{- end -}}
{{- end -}}

{{/* The Secret that holds the serving certificate. Empty if rollcall issues its own. */}}
{{- define "rollcall.tlsSecret" -}}
{{- if .Values.tls.certManager.enabled }}{{ include "rollcall.name" (list . "serving") }}
{{- else }}{{ .Values.tls.existingSecret }}
{{- end -}}
{{- end -}}

{{/* Takes a host. */}}
{{- define "rollcall.isIP" -}}
{{- if regexMatch "^[0-9.]+$|:" . }}yes{{ end -}}
{{- end -}}
