name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2.0.5
        with:
          deno-version: 2.9.6
      - uses: mamba-org/setup-micromamba@v2.0.4
      - run: .ci/run

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - run: docker run --rm --interactive hadolint/hadolint:v2.15.1 < Dockerfile
      - run: docker build --tag rollcall:dev .
      - run: docker run --rm --read-only --cap-drop=ALL --network=none rollcall:dev crds
