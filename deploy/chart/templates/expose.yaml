{{- /* gRPC passes through with its TLS, since clients verify the lab's own certificate. */}}
{{- $expose := .Values.expose }}
{{- $type := include "rollcall.exposure" . }}
{{- $backends := include "rollcall.addresses" . | fromJsonArray }}
{{- with include "rollcall.loginHost" . }}
  {{- $name := include "rollcall.name" (list $ "login") }}
  {{- $backends = append $backends (dict "component" "jumpstarter" "name" $name "host" . "port" 8086 "login" true) }}
{{- end }}
{{- $passthrough := dict
  "Ingress" (dict
    "nginx.ingress.kubernetes.io/ssl-passthrough" "true"
    "nginx.ingress.kubernetes.io/ssl-redirect" "true"
    "nginx.ingress.kubernetes.io/backend-protocol" "GRPC"
    "nginx.ingress.kubernetes.io/proxy-read-timeout" "300"
    "nginx.ingress.kubernetes.io/proxy-send-timeout" "300")
  "Route" (dict
    "haproxy.router.openshift.io/timeout" "2d"
    "haproxy.router.openshift.io/timeout-tunnel" "2d")
  "Gateway" dict }}
{{- if include "rollcall.proxied" . }}
{{- range $backends }}
{{- $login := hasKey . "login" }}
{{- $annotations := ternary $expose.loginAnnotations (merge dict $expose.annotations (get $passthrough $type)) $login }}
---
{{- if eq $type "Ingress" }}
apiVersion: networking.k8s.io/v1
kind: Ingress
spec:
  {{- with $expose.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- if and $login $expose.ingress.loginTlsSecret }}
      secretName: {{ quote $expose.ingress.loginTlsSecret }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ .name }}
                port: { number: {{ int .port }} }
{{- else if eq $type "Route" }}
apiVersion: route.openshift.io/v1
kind: Route
spec:
  host: {{ quote .host }}
  to: { kind: Service, name: {{ .name }} }
  port: { targetPort: {{ ternary "login" "grpc" $login }} }
  tls:
    termination: {{ ternary "edge" "passthrough" $login }}
    insecureEdgeTerminationPolicy: {{ ternary "Redirect" "None" $login }}
{{- else }}
{{- $stable := or $login ($.Capabilities.APIVersions.Has "gateway.networking.k8s.io/v1/TLSRoute") }}
apiVersion: gateway.networking.k8s.io/{{ ternary "v1" "v1alpha2" $stable }}
kind: {{ ternary "HTTPRoute" "TLSRoute" $login }}
spec:
  parentRefs: {{ ternary $expose.gateway.loginParentRefs $expose.gateway.parentRefs $login | toJson }}
  hostnames: [{{ quote .host }}]
  rules:
    - backendRefs:
        - { name: {{ .name }}, port: {{ int .port }} }
{{- end }}
metadata:
  {{- include "rollcall.metadata" (list $ .component .name) | nindent 2 }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
