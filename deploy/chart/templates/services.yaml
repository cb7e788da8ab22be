{{- $proxied := include "rollcall.proxied" . }}
{{- $type := ternary (include "rollcall.exposure" .) "ClusterIP" (empty $proxied) }}
{{- range include "rollcall.addresses" . | fromJsonArray }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" (list $ .component .name) | nindent 2 }}
  {{- if and $.Values.expose.annotations (not $proxied) }}
  annotations:
    {{- toYaml $.Values.expose.annotations | nindent 4 }}
  {{- end }}
spec:
  type: {{ $type }}
  ports:
    - name: grpc
      port: {{ int .port }}
      targetPort: grpc
      appProtocol: tls
      {{- if eq $type "NodePort" }}
      nodePort: {{ int .nodePort }}
      {{- end }}
  selector:
    {{- include "rollcall.selector" (list $ .component) | nindent 4 }}
  {{- if eq .component "router" }}
    statefulset.kubernetes.io/pod-name: {{ .name }}
  {{- /* A draining router is unready, yet the second end of a tunnel must still reach it. */}}
  publishNotReadyAddresses: true
  {{- end }}
{{- end }}
{{- if and .Values.jumpstarter.enabled .Values.jumpstarter.login.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rollcall.metadata" (list . "jumpstarter" (include "rollcall.name" (list . "login"))) | nindent 2 }}
spec:
  ports:
    - { name: login, port: 8086, targetPort: login, appProtocol: http }
  selector:
    {{- include "rollcall.selector" (list . "jumpstarter") | nindent 4 }}
{{- end }}
