apiVersion: v2
name: rollcall
description: A Kubernetes operator for Jumpstarter labs, Memgraph and HyperFleet
type: application
# A release stamps both with what `rollcall version` says.
version: 0.0.0-dev
appVersion: dev
# For the preStop sleep action, since the image has no shell.
kubeVersion: ">=1.30.0-0"
keywords: [jumpstarter, memgraph, hyperfleet, operator]
