{{/*
What each component may do: rollcall.rules.<component> in the release's namespace, and
rollcall.grants.<component> elsewhere. `finalizers` is for clusters that police owner references.
*/}}

{{- define "rollcall.rules.jumpstarter" -}}
- apiGroups: [jumpstarter.dev]
  resources: [clients/status, exporters/status, leases/status]
  verbs: [patch]
- apiGroups: [jumpstarter.dev]
  resources: [clients]
  verbs: [get, list, watch, create]
- apiGroups: [jumpstarter.dev]
  resources: [exporters]
  verbs: [get, list, watch, patch]
- apiGroups: [jumpstarter.dev]
  resources: [leases]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [jumpstarter.dev]
  resources: [exporteraccesspolicies]
  verbs: [list, watch]
- apiGroups: [jumpstarter.dev]
  resources: [clients/finalizers, exporters/finalizers]
  verbs: [update]
- apiGroups: [virtualtarget.jumpstarter.dev]
  resources: [exportersets]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, patch]
{{- if .Capabilities.APIVersions.Has "route.openshift.io/v1" }}
{{- /* OpenShift lets only those who may delete an object give it a new owner. */}}
- apiGroups: [""]
  resources: [secrets]
  verbs: [delete]
{{- end }}
{{ include "rollcall.rules.config" . }}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [jumpstarter-service-ca-cert]
  verbs: [get, list, watch, patch]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [create]
- apiGroups: [""]
  resources: [events]
  verbs: [list, create, patch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch, create, patch, delete]
{{- end -}}

{{/* A router can read neither a token nor the key that signs tokens. */}}
{{- define "rollcall.rules.router" -}}
- apiGroups: [jumpstarter.dev]
  resources: [clients, leases]
  verbs: [get, list, watch]
- apiGroups: [jumpstarter.dev]
  resources: [exporters]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [jumpstarter-router-secret]
  verbs: [get]
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
{{- if not (include "rollcall.tlsSecret" .) }}
{{- $certificates := list }}
{{- range include "rollcall.routers" . | fromJsonArray }}
  {{- /* As lib/jumpstarter/tls/issued.ts names them. */}}
  {{- $digest := list .host "localhost" "127.0.0.1" | uniq | sortAlpha | join "," | sha256sum }}
  {{- $certificates = append $certificates (printf "rollcall-tls-%s" (trunc 10 $digest)) }}
{{- end }}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [rollcall-ca]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: {{ uniq $certificates | toJson }}
  verbs: [get, list, watch, patch]
{{- end }}
{{ include "rollcall.rules.config" . }}
{{ include "rollcall.rules.events" . }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, patch, delete]
{{- end -}}

{{- define "rollcall.rules.exportersets" -}}
- apiGroups: [virtualtarget.jumpstarter.dev]
  resources: [exportersets/status]
  verbs: [patch]
- apiGroups: [virtualtarget.jumpstarter.dev]
  resources: [exportersets]
  verbs: [get, list, watch, patch]
- apiGroups: [virtualtarget.jumpstarter.dev]
  resources: [exportersets/finalizers]
  verbs: [update]
- apiGroups: [virtualtarget.jumpstarter.dev]
  resources: [virtualtargetclasses]
  verbs: [list, watch]
- apiGroups: [jumpstarter.dev]
  resources: [exporters]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [jumpstarter.dev]
  resources: [leases, clients, exporteraccesspolicies]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch]
{{ include "rollcall.rules.events" . }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, patch]
{{- if has "qemu.jumpstarter.dev" .Values.exportersets.provisioners }}
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, delete]
- apiGroups: [""]
  resources: [secrets]
  verbs: [create, patch]
- apiGroups: [jumpstarter.dev]
  resources: [exporters/finalizers]
  verbs: [update]
{{- end }}
{{- if has "process.jumpstarter.dev" .Values.exportersets.provisioners }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [list, watch]
{{- end }}
{{- end -}}

{{- define "rollcall.rules.memgraph" -}}
{{ include "rollcall.rules.lock" "rollcall-memgraph" }}
{{- end -}}

{{- define "rollcall.grants.memgraph" -}}
- suffix: clusters
  namespace: {{ .Values.memgraph.watchNamespace | quote }}
  rules:
    - apiGroups: [memgraph.com]
      resources: [memgraphclusters]
      verbs: [get, list, watch]
    - apiGroups: [memgraph.com]
      resources: [memgraphclusters/status]
      verbs: [patch]
    - apiGroups: [memgraph.com]
      resources: [memgraphclusters/finalizers]
      verbs: [update]
    - apiGroups: [apps]
      resources: [statefulsets]
      verbs: [list, watch, create, patch]
    - apiGroups: [policy]
      resources: [poddisruptionbudgets]
      verbs: [list, watch, create, patch]
    - apiGroups: [""]
      resources: [services, configmaps]
      verbs: [list, watch, create, patch]
    - apiGroups: [""]
      resources: [pods]
      verbs: [get, list, watch, patch, delete]
    - apiGroups: [""]
      resources: [persistentvolumeclaims]
      verbs: [get]
    {{- /* It only improves a message, which is not worth every Secret of a cluster. */}}
    {{- if .Values.memgraph.watchNamespace }}
    - apiGroups: [""]
      resources: [secrets]
      verbs: [get]
    {{- end }}
    {{- include "rollcall.rules.events" . | nindent 4 }}
{{- end -}}

{{- define "rollcall.rules.hyperfleet" -}}
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [serviceaccounts, configmaps, services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch]
{{ include "rollcall.rules.lock" "rollcall-hyperfleet" }}
{{- end -}}

{{- define "rollcall.grants.hyperfleet" -}}
- suffix: configs
  namespace: ""
  rules:
    - apiGroups: [hyperfleet.redhat.com]
      resources: [hyperfleetconfigs]
      verbs: [get, list, watch]
    - apiGroups: [hyperfleet.redhat.com]
      resources: [hyperfleetconfigs/status]
      verbs: [patch]
    - apiGroups: [hyperfleet.redhat.com]
      resources: [hyperfleetconfigs/finalizers]
      verbs: [update]
{{- /* The Events of a cluster-scoped resource live there. */}}
- suffix: events
  namespace: default
  rules:
    {{- include "rollcall.rules.events" . | nindent 4 }}
{{- end -}}

{{- define "rollcall.rules.config" -}}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [jumpstarter-controller]
  verbs: [list, watch]
{{- end -}}

{{- define "rollcall.rules.events" -}}
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
{{- end -}}

{{/* Takes the lock's name. Kubernetes cannot limit `create` to a name. */}}
{{- define "rollcall.rules.lock" -}}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ . }}]
  verbs: [get, patch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
{{- end -}}
