{{- $settings := .Values.tls.certManager }}
{{- if and .Values.jumpstarter.enabled $settings.enabled }}
{{- $authority := include "rollcall.name" (list . "authority") }}
{{- if not $settings.issuerRef }}
{{- $selfSigned := include "rollcall.name" (list . "self-signed") }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "rollcall.metadata" (list . "jumpstarter" $selfSigned) | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "rollcall.metadata" (list . "jumpstarter" $authority) | nindent 2 }}
  {{- /* Every saved client configuration trusts this key, and cert-manager may be set to delete it. */}}
  annotations:
    helm.sh/resource-policy: keep
spec:
  isCA: true
  commonName: {{ $authority }}
  secretName: {{ $authority }}
  duration: 87600h
  privateKey: { algorithm: ECDSA, size: 256, rotationPolicy: Never }
  issuerRef: { kind: Issuer, name: {{ $selfSigned }} }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "rollcall.metadata" (list . "jumpstarter" $authority) | nindent 2 }}
spec:
  ca: { secretName: {{ $authority }} }
{{- end }}
{{- $names := list }}{{ $ips := list }}
{{- range include "rollcall.addresses" . | fromJsonArray }}
  {{- if include "rollcall.isIP" .host }}{{ $ips = append $ips .host }}
  {{- else }}{{ $names = append $names .host }}
  {{- end }}
  {{- /* A public issuer would refuse names inside the cluster. */}}
  {{- if not $settings.issuerRef }}
    {{- $names = append $names (printf "%s.%s.svc" .name $.Release.Namespace) }}
  {{- end }}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "rollcall.metadata" (list . "jumpstarter" (include "rollcall.tlsSecret" .)) | nindent 2 }}
spec:
  secretName: {{ include "rollcall.tlsSecret" . }}
  {{- with $names }}
  dnsNames: {{ uniq . | toJson }}
  {{- end }}
  {{- with $ips }}
  ipAddresses: {{ uniq . | toJson }}
  {{- end }}
  duration: {{ $settings.duration }}
  renewBefore: {{ $settings.renewBefore }}
  privateKey: { algorithm: ECDSA, size: 256 }
  usages: [digital signature, server auth]
  issuerRef: {{ $settings.issuerRef | default (dict "kind" "Issuer" "name" $authority) | toJson }}
{{- end }}
