# Two clients and a board. Each gets a token in a Secret; `jmp admin import` saves its configuration.
apiVersion: jumpstarter.dev/v1alpha1
kind: Client
metadata:
  name: dev
  labels: { team: firmware }
spec: {}
---
apiVersion: jumpstarter.dev/v1alpha1
kind: Client
metadata:
  name: ci
  labels: { team: automation }
spec: {}
---
apiVersion: jumpstarter.dev/v1alpha1
kind: Exporter
metadata:
  name: rpi4-01
  labels: { board: rpi4 }
spec: {}
